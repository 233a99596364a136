import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long2;
import thresher.snippets.Long4;
import thresher.snippets.Machine;

/**
 * Vectors that compiled code keeps in registers come back as objects wherever one is needed. Each method is made hot
 * with tame arguments, and is then sent down paths that it has never taken.
 */
public class VectorBoxes {
  static final MethodHandle ADD = CodeSnippet.llvm("add", methodType(Long4.class, Long4.class, Long4.class), true,
      Effects.PURE, "define <4 x i64> @f(<4 x i64> %a, <4 x i64> %b) { %c = add <4 x i64> %a, %b ret <4 x i64> %c }");
  static final MethodHandle TICK = CodeSnippet.llvm("tick", methodType(Long2.class, long[].class), true, """
      define <2 x i64> @f(ptr %array) {
        %first = getelementptr i8, ptr %array, i32 BASE
        %old = load i64, ptr %first
        %new = add i64 %old, 1
        store i64 %new, ptr %first
        %lanes = insertelement <2 x i64> zeroinitializer, i64 %new, i32 1
        ret <2 x i64> %lanes
      }""".replace("BASE", Integer.toString(Machine.arrayBaseOffset())));
  static final Long4 STEP = times(1);

  static Object kept;

  record Wrapper(Long4 vector) {}

  static Long4 times(long count) {
    return Long4.make(count, -2 * count, count << 40, 7 * count);
  }

  static Long4 add(Long4 a, Long4 b) {
    try {
      return (Long4) ADD.invokeExact(a, b);
    } catch (RuntimeException unchecked) {
      throw unchecked;
    } catch (Throwable thrown) {
      throw new AssertionError(thrown);
    }
  }

  static Long4 carried(Long4 sum, int count, int keepAt) {
    for (int i = 0; i < count; i++) {
      if (i == keepAt) kept = sum;
      sum = add(sum, STEP);
    }
    return sum;
  }

  static Object last(Object result, int count, int leaveAt) {
    for (int i = 0; i < count; i++) {
      if (i == leaveAt) return new Object[] {result};
      result = add(times(i), STEP);
    }
    return result;
  }

  static Long4 nested(int rows, int columns) {
    Long4 total = Long4.ZERO;
    for (int row = 0; row < rows; row++) {
      Long4 sum = null;
      for (int column = 0; column < columns; column++) {
        if (column % 3 != 1) sum = sum == null ? STEP : add(sum, STEP);
      }
      if (sum != null) total = add(total, sum);
    }
    return total;
  }

  static Long4 fibonacci(int count) {
    Long4 a = Long4.ZERO;
    Long4 b = STEP;
    do {
      Long4 sum = add(a, b);
      a = b;
      b = sum;
    } while (--count > 0);
    return a;
  }

  static Long4 caught(int[] divisors) {
    Long4 sum = Long4.ZERO;
    try {
      for (int divisor : divisors) sum = add(sum, times(12 / divisor));
      kept = sum;
    } catch (ArithmeticException zero) {
      return add(sum, times(1000));
    }
    return sum;
  }

  static long wrapped(int count, int keepAt) {
    Long4[] cell = {Long4.ZERO};
    for (int i = 0; i < count; i++) {
      Wrapper wrapper = new Wrapper(cell[0]);
      if (i == keepAt) kept = wrapper;
      cell[0] = add(wrapper.vector(), STEP);
    }
    return cell[0].extract(3);
  }

  static Long4 locked(int count, int keepAt) {
    Long4 sum = add(STEP, STEP);
    for (int i = 0; i < count; i++) {
      synchronized (sum) {
        if (i == keepAt) kept = Thread.holdsLock(sum);
        sum = add(sum, STEP);
      }
    }
    return sum;
  }

  static int kinds(int count, int textAt, int pairAt, long[] ticks) throws Throwable {
    Object value = Long4.ZERO;
    int seen = 0;
    for (int i = 0; i < count; i++) {
      seen += value instanceof Long4 wide ? (int) wide.l0() : (value instanceof Long2 ? 1000 : 100);
      value = i == textAt ? "text" : (i == pairAt ? (Object) (Long2) TICK.invokeExact(ticks) : add(STEP, STEP));
    }
    return seen;
  }

  /** A snippet with an effect runs once, wherever the code is left. */
  static long ticked(long[] ticks, int count, int keepAt) throws Throwable {
    Long2 latest = Long2.ZERO;
    for (int i = 0; i < count; i++) {
      latest = (Long2) TICK.invokeExact(ticks);
      if (i == keepAt) kept = latest;
    }
    return latest.extract(1);
  }

  static void checkUsualPaths(int round) throws Throwable {
    int count = 8 + round % 5;
    Check.equal(carried(times(round), count, -1), times(round + count));
    Check.equal(last(null, count, -1), times(count));
    Check.equal(nested(count, 6), times(4 * count));
    Check.equal(fibonacci(10), times(55));
    Check.equal(caught(new int[] {1, 2, 3, 4, 6}), times(27));
    Check.equal(kept, times(27));
    Check.equal(wrapped(count, -1), 7L * count);
    Check.equal(locked(count, -1), times(count + 2));
    Check.equal(kinds(count, -1, 3, new long[1]), 2 * (count - 2) + 1000);
    Check.equal(ticked(new long[1], count, -1), (long) count);
  }

  static void checkOtherPaths(int at) throws Throwable {
    Long4 start = times(5);
    Check.equal(carried(start, 9, at), times(14));
    Check.equal(kept, times(5 + at));
    Check.that((kept == start) == (at == 0) && carried(start, 0, -1) == start, "an object that came in is itself");
    Check.equal(carried(null, 0, -1), null);
    Check.equal(((Object[]) last(null, 9, at))[0], at == 0 ? null : times(at));
    Check.equal(((Object[]) last("text", 9, at))[0], at == 0 ? "text" : times(at));
    Check.equal(last("text", 0, -1), "text");
    Check.equal(nested(2, at), times(2 * (at - (at + 1) / 3)));
    Check.equal(caught(new int[] {1, 2, 0, 4}), times(1018));
    Check.equal(wrapped(9, at), 63L);
    Check.equal(kept, new Wrapper(times(at)));
    Check.equal(locked(9, at), times(11));
    Check.equal(kept, true);
    Check.equal(kinds(9, at, 7, new long[1]), 2 * 6 + 100 + 1000);
    long[] ticks = {0};
    Check.equal(ticked(ticks, 9, at), 9L);
    Check.equal(kept, Long2.make(0, at + 1));
  }

  public static void main(String[] args) throws Throwable {
    // These enter compiled code in the middle of their loops.
    Check.equal(carried(STEP, 40_000, 39_000), times(40_001));
    Check.equal(kept, times(39_001));
    Check.equal(nested(200, 300), times(200 * 200));
    for (int round = 0; round < 3 * Check.HOT; round++) {
      checkUsualPaths(round);
      if (round >= Check.HOT && round % 50 == 0) checkOtherPaths(round / 50 % 4);
    }
    Check.fails(NullPointerException.class, "", () -> carried(null, 1, -1));
  }
}
