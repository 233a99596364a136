import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import thresher.snippets.CodeSnippet;

/** An object keeps the address that a snippet was given. */
public class KeptAddresses {
  static final MethodHandle ADDRESS = CodeSnippet.llvm("address", methodType(long.class, Object.class), true, """
      define i64 @f(ptr %object) {
        %address = ptrtoint ptr %object to i64
        ret i64 %address
      }""");
  static Object garbage;

  static void churn() {
    for (int i = 0; i < 10_000; i++) garbage = new byte[4000];
  }

  public static void main(String[] args) throws Throwable {
    churn();
    Object[] objects = new int[100][2];
    long[] addresses = new long[objects.length];
    for (int i = 0; i < objects.length; i++) addresses[i] = (long) ADDRESS.invokeExact(objects[i]);
    churn();
    for (int i = 0; i < objects.length; i++) Check.equal((long) ADDRESS.invokeExact(objects[i]), addresses[i]);
  }
}
