import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;
import support.Trace;

/** Hidden classes made from the same bytes have their own statics, and one call site tells them apart. */
public class HiddenClassCalls {
  static int defined;

  public static class Template implements IntUnaryOperator {
    static final int ID = ++defined;
    static int calls;

    @Override
    public int applyAsInt(int x) {
      return 1000 * ID / x + calls++ + (self() instanceof Template ? 1 : 0);
    }

    private Object self() {
      return this;
    }
  }

  static int call(IntUnaryOperator operator, int x) {
    return operator.applyAsInt(x);
  }

  public static void main(String[] args) throws Exception {
    byte[] bytes;
    try (InputStream in = ClassLoader.getSystemResourceAsStream("HiddenClassCalls$Template.class")) {
      bytes = in.readAllBytes();
    }
    for (int round = 0; round < 6; round++) {
      Class<?> hidden = MethodHandles.lookup()
          .defineHiddenClass(bytes, round % 2 == 0, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
      System.out.println(hidden.isHidden() + " " + hidden.getName().startsWith("HiddenClassCalls$Template/") + " "
          + hidden.getNestHost().getName() + " " + hidden.getCanonicalName() + " " + defined);
      IntUnaryOperator operator = (IntUnaryOperator) hidden.getConstructor().newInstance();
      for (int i = 1; i < 4000; i++) Trace.add(call(operator, i));
      try {
        call(operator, 0);
      } catch (ArithmeticException e) {
        System.out.println("thrown in " + e.getStackTrace()[0].getMethodName());
      }
      Trace.add(operator instanceof Template);
      Trace.print(round);
      // The earlier classes may go now, with the code that was compiled for them.
      System.gc();
    }
  }
}
