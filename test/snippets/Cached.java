import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long2;

/** The same classes in every run, with the instruction that a property names in the snippet. Prints what it gives. */
public class Cached {
  static final MethodHandle STEP = CodeSnippet.llvm("step", methodType(Long2.class, Long2.class), true, Effects.PURE,
      "define <2 x i64> @f(<2 x i64> %a) { %b = " + System.getProperty("step", "add")
          + " <2 x i64> %a, <i64 2, i64 3> ret <2 x i64> %b }");

  static Object kept;

  static Long2 subject(Long2 value, int keepAt) throws Throwable {
    for (int i = 0; i < 4; i++) {
      if (i == keepAt) kept = value;
      value = (Long2) STEP.invokeExact(value);
    }
    return value;
  }

  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < Check.HOT; i++) subject(Long2.make(i, i), -1);
    System.out.println(subject(Long2.make(1, 1), -1) + " " + subject(Long2.make(1, 1), 2).l0() + " " + kept);
  }
}
