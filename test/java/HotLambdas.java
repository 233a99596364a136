// javac: -XDstringConcat=indyWithConstants
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import support.Trace;

/** What javac makes with invokedynamic: lambdas, method references, concatenation and the methods of records. */
public class HotLambdas {
  record Point(int x, double y, String label) {}

  int base = 5;

  int plus(int x) {
    return x + base;
  }

  IntUnaryOperator make(int kind, long wide, double real) {
    return switch (kind) {
      case 0 -> x -> x * 3;
      case 1 -> x -> (int) (x + wide * real) + base++;
      case 2 -> this::plus;
      case 3 -> Integer::reverse;
      default -> make(kind - 4, wide, real).andThen(x -> 1000 / (x & 3));
    };
  }

  static Point build(int i) {
    Supplier<Function<Integer, int[]>> supplier = () -> int[]::new;
    return new Point(supplier.get().apply(i & 7).length, i / 2d, i % 3 == 0 ? null : "p");
  }

  public static void main(String[] args) {
    HotLambdas owner = new HotLambdas();
    StackTraceElement[] frames = null;
    for (int i = 0; i < 8000; i++) {
      try {
        // Each further call site is first linked after `make` is hot.
        Trace.add(owner.make(i < 4000 ? 0 : i % (i / 1000 - 2), i, 0.5).applyAsInt(i));
      } catch (ArithmeticException e) {
        frames = e.getStackTrace();
      }
    }
    Trace.print("lambdas");
    for (StackTraceElement frame : frames) System.out.println(frame.getMethodName());
    for (int i = 0; i < 4000; i++) {
      Point point = build(i);
      Trace.add(point.hashCode());
      Trace.add(point.equals(build(i + i % 2)));
      Trace.add("<" + i + (char) ('a' + i % 400) + point.label() + ">");
    }
    Trace.print("records and concatenation");
    System.out.println(build(13));
  }
}
