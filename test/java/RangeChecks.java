import support.Trace;

/**
 * Loops whose range checks a compiler moves out. When one fails, at the first, a middle or the last iteration, exactly
 * the earlier iterations must have had their effects; and a loop that never reaches the access must not fail.
 */
public class RangeChecks {
  enum Loop {
    UP, INCLUSIVE, DOWN, OFFSET, STRIDE, SCALED, MIRRORED, TWO_ARRAYS, CONDITIONAL, EARLY_EXIT, NOT_EQUAL,
    BOTTOM_TESTED, LONG_COUNTER, CHANGING_ARRAY, CHANGING_LIMIT, INVARIANT_INDEX, NESTED,
  }

  static final int LENGTH = 20;
  static int steps;

  static void up(int[] a, int from, int to) { for (int i = from; i < to; i++) a[i] += ++steps; }
  static void inclusive(int[] a, int from, int to) { for (int i = from; i <= to - 1; i++) a[i] += ++steps; }
  static void down(int[] a, int from, int to) { for (int i = to - 1; i >= from; i--) a[i] += ++steps; }
  static void offset(int[] a, int from, int to) { for (int i = 0; i < to - from; i++) a[from + i] += ++steps; }
  static void stride(int[] a, int from, int to) { for (int i = from; i < to; i += 3) a[i] += ++steps; }
  static void scaled(int[] a, int from, int to) { for (int i = from; i < to / 2; i++) a[2 * i + 1] += ++steps; }
  static void mirrored(int[] a, int from, int to) { for (int i = from; i < to; i++) a[LENGTH - 1 - i] += ++steps; }
  static void notEqual(int[] a, int from, int to) { for (int i = from; i != to; i++) a[i] += ++steps; }
  static void longCounter(int[] a, long from, long to) { for (long i = from; i < to; i++) a[(int) i] += ++steps; }

  static void twoArrays(int[] a, int[] b) {
    for (int i = 0; i < a.length; i++) {
      a[i]++;
      a[i] += b[i];
    }
  }

  static void conditional(int[] a, int from, int to) {
    for (int i = from; i < to && steps < 50; i++, steps++) if (i >= 0 && i < LENGTH + 1) a[i] = i;
  }

  static void earlyExit(int[] a, int from, int to) {
    for (int i = from; i < to; i++) if (a[i]++ == LENGTH - 1) return;
  }

  static void bottomTested(int[] a, int from, int to) {
    int i = from;
    do a[i] += ++steps; while (++i < to);
  }

  static void changingArray(int[] a, int from, int to) {
    for (int i = 0; i < a.length; i++) {
      if (i == 10 && from < 0) a = new int[to & 15];
      a[i] += ++steps;
    }
  }

  static void changingLimit(int[] a, int from, int to) {
    for (int i = 0; i < to; i++) {
      if (i == 10 && from < 0) to += 5;
      a[i] += ++steps;
    }
  }

  static void invariantIndex(int[] a, int from, int to) {
    for (int i = 0; i < (to & 7); i++) {
      steps++;
      a[from] += i;
    }
  }

  static void nested(int[] a, int from, int to) {
    for (int row = 0; row < 4; row++) for (int i = from; i < to / 4; i++) a[row * 5 + i] += ++steps;
  }

  static void run(Loop loop, boolean absent, int from, int to) {
    int[] a = new int[LENGTH];
    for (int i = 0; i < LENGTH; i++) a[i] = i;
    int[] given = absent ? null : a;
    steps = 0;
    try {
      switch (loop) {
        case UP -> up(given, from, to);
        case INCLUSIVE -> inclusive(given, from, to);
        case DOWN -> down(given, from, to);
        case OFFSET -> offset(given, from, to);
        case STRIDE -> stride(given, from, to);
        case SCALED -> scaled(given, from, to);
        case MIRRORED -> mirrored(given, from, to);
        case TWO_ARRAYS -> twoArrays(a, absent ? null : new int[to & 31]);
        case CONDITIONAL -> conditional(given, from, to);
        case EARLY_EXIT -> earlyExit(given, from, to);
        case NOT_EQUAL -> notEqual(given, from, to);
        case BOTTOM_TESTED -> bottomTested(given, from, to);
        case LONG_COUNTER -> longCounter(given, from, to);
        case CHANGING_ARRAY -> changingArray(given, from, to);
        case CHANGING_LIMIT -> changingLimit(given, from, to);
        case INVARIANT_INDEX -> invariantIndex(given, from, to);
        default -> nested(given, from, to);
      }
    } catch (RuntimeException e) {
      Trace.add(e);
    }
    int hash = steps;
    for (int value : a) hash = hash * 31 + value;
    Trace.add(hash);
  }

  /** The counter overflows, so the loop goes on past what looks like its limit. */
  static int wrapping(int from, int to, int step) {
    int count = 0;
    for (int i = from; i <= to && count < 40; i += step) count++;
    return count;
  }

  public static void main(String[] args) {
    int min = Integer.MIN_VALUE;
    int max = Integer.MAX_VALUE;
    int[][] bounds = {
      {0, 21}, {-1, 20}, {0, 40}, {5, 5}, {30, 10}, {20, 22}, {0, 19}, {0, 0}, {-3, 8}, {0, 24}, {0, max}, {min, 5},
      {min, max}, {max - 2, max}, {max, min}, {1 << 30, max}, {19, min},
    };
    for (Loop loop : Loop.values()) {
      // The first failure may make the compiler give up, so each loop meets a different one first.
      for (int i = 0; i < 600; i++) run(loop, false, i & 1, LENGTH);
      for (int i = 0; i < 20 * bounds.length; i++) {
        int[] range = bounds[(i + loop.ordinal()) % bounds.length];
        run(loop, i / bounds.length % 5 == 4, range[0], range[1]);
      }
      Trace.print(loop);
    }
    for (int i = 0; i < 4000; i++) Trace.add(i < 3500 ? wrapping(0, i & 15, 1) : wrapping(max - 9, max - i % 3, i % 5));
    Trace.print("wrapping");
  }
}
