import support.Edges;
import support.Trace;

/** Instructions with one or two constant operands, which an engine folds, or replaces with cheaper ones. */
public class ConstantOperands {
  static void add(long a, long b, long c, long d, long e, long f) {
    Trace.add(a + 3 * b + 5 * c);
    Trace.add(d + 3 * e + 5 * f);
  }

  static void addAll(double a, double b, double c, double d) {
    Trace.add(a);
    Trace.add(b);
    Trace.add(c);
    Trace.add(d);
  }

  @SuppressWarnings("divzero")
  static void ints(int x) {
    add(x / 1, x / -1, x / 2, x / -8, x / 7, x / Integer.MIN_VALUE);
    add(x % 1, x % -1, x % 2, x % -8, x % 7, x % Integer.MIN_VALUE);
    add(x << 0, x << 32, x << -1, x >> 33, x >>> 32, x >>> -1);
    add(x * 0, x * -1, x * 65536, x - Integer.MIN_VALUE, 0 - x, 5 - x);
    add(x & 0, x | -1, x ^ x, x - x, x << 24 >> 24, x << 16 >>> 16);
    add(1 << x, -1 >>> x, Integer.MIN_VALUE >> x, x + 32767, x - 32769, x + 0x7fffffff + 1);
    add(5 < x ? 1 : 0, x <= Integer.MAX_VALUE ? 1 : 0, x + 10 < 20 ? 1 : 0, x == -129 ? 1 : 0, ~x, -(-x));
    try {
      Trace.add(x == 255 ? x % 0 : Integer.MIN_VALUE / x + x / x);
    } catch (ArithmeticException e) {
      Trace.add(e);
    }
  }

  @SuppressWarnings("divzero")
  static void longs(long x) {
    add(x / 1, x / -1, x / 2, x / -8, x / 1000000007, x / Long.MIN_VALUE);
    add(x % 1, x % -1, x % 2, x % -8, x % 0x100000000L, x % Long.MIN_VALUE);
    add(x << 32, x << 64, x << -1, x >> 65, x >>> 64, x >>> -1);
    add(x * -1, x * 0x100000000L, x + 0x80000000L, x & 0xffffffffL, x & -2147483648, 1L << x);
    try {
      Trace.add(x == 128 ? x / 0 : Long.MIN_VALUE % x + Long.MIN_VALUE / x);
    } catch (ArithmeticException e) {
      Trace.add(e);
    }
  }

  static void floats(float f, double d) {
    addAll(f + 0f, f - 0f, 0f - f, f * 0f);
    addAll(f * 1f, f - f, f / f, f / 3f);
    addAll(d + 0d, d + -0d, 0d - d, d * 0d);
    addAll(d / 2, d / 0d, d % 1, d / 10);
    Trace.add(d == Double.NaN || d < Double.NaN || f >= Float.NaN);
  }

  // javac cannot fold these, but a compiler that inlines them can.
  static int same(int x) { return x; }
  static long same(long x) { return x; }
  static float same(float x) { return x; }
  static double same(double x) { return x; }

  static void folded() {
    int min = same(Integer.MIN_VALUE);
    long least = same(Long.MIN_VALUE);
    double nan = same(Double.NaN);
    add(min / same(-1), min % same(-1), -min, min - 1, min * min, min >> same(63));
    add(least / same(-1L), least % same(-1L), -least, least >>> same(65), (int) (least - 1), same(1L) << min);
    add(same(-7) / 2, same(-7) % 2, same(-7) >>> 1, (byte) same(200), (char) same(-1), (short) same(40000));
    add((int) nan, (long) nan, (int) same(1e20), (long) same(-1e30f), (int) same(-0.9f), (long) same(0x1p63));
    add(nan < 1 ? 1 : 0, nan > 1 ? 1 : 0, nan == nan ? 1 : 0, same(0d) == same(-0d) ? 1 : 0, least < 1 ? 1 : 0, 0);
    addAll(-same(0d), same(-5.5) % 2, (float) same(0x4000004000000001L), same(0.1f) + same(0.2f));
    addAll((float) same(1e39), (float) same(16777217), 1 / same(-0f), same(-4f) % 2f);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 4000; i++) ints(Edges.INTS[i % Edges.INTS.length]);
    Trace.print("ints");
    for (int i = 0; i < 4000; i++) longs(Edges.LONGS[i % Edges.LONGS.length]);
    Trace.print("longs");
    for (int i = 0; i < 4000; i++) {
      floats(Edges.FLOATS[i % Edges.FLOATS.length], Edges.DOUBLES[i % Edges.DOUBLES.length]);
    }
    Trace.print("floats");
    for (int i = 0; i < 4000; i++) folded();
    Trace.print("folded");
  }
}
