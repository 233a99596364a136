import support.Trace;

/** Calls with more word and floating-point arguments than fit in registers, nested, recursive and deoptimised. */
public class ManyArguments {
  interface Mixer {
    double mix(byte a, double b, long c, float d, char e, String f, double g, short h, float i, long j, boolean k,
        double l, int m, float n, double o, long p, float q, double r, int s, float t, double u);
  }

  static class Plain implements Mixer {
    @Override
    public double mix(byte a, double b, long c, float d, char e, String f, double g, short h, float i, long j,
        boolean k, double l, int m, float n, double o, long p, float q, double r, int s, float t, double u) {
      Trace.add(words(a, c, e, f.length(), h, j, k ? 1 : 0, m, p, s, 11, 12));
      return floats(b, d, g, i, l, n, o, q, r, t, u, 12f);
    }
  }

  /** Reads its own arguments after it has passed as many on. */
  static final class Reversing extends Plain {
    @Override
    public synchronized double mix(byte a, double b, long c, float d, char e, String f, double g, short h, float i,
        long j, boolean k, double l, int m, float n, double o, long p, float q, double r, int s, float t, double u) {
      return super.mix(a, u, p, t, e, f, r, h, q, j, !k, o, s, n, l, c, i, g, m, d, b) + u * 3 + t * 5 + s * 7 + p;
    }
  }

  static long words(int a, long b, int c, int d, int e, long f, int g, int h, long i, int j, long k, int l) {
    if (a == 77 && l > 0) return words(a, k, j, h, g, i, e, d, f, c, b, l - 1) * 3 + k + j;
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i + 23 * j + 29 * k + 31 * l;
  }

  static double floats(double a, float b, double c, float d, double e, float f, double g, float h, double i, float j,
      double k, float l) {
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i + 23 * j + 29 * k + 31 * l;
  }

  /** Integers whose bits are those of signalling NaNs travel where floating-point arguments would. */
  static long crowded(Object a, Object c, Object e, Object f, long b, int d, long g, float h, int depth) {
    if (depth > 0) return crowded(f, e, c, a, g, ~d, b, -h, depth - 1) * 3 + b + d;
    return a.hashCode() + 2 * b + 3 * c.hashCode() + 5L * d + 7 * e.hashCode() + 11 * f.hashCode() + 13 * g + (long) h;
  }

  /** Its initializer runs, and passes many arguments itself, while those of the first call are on their way. */
  static class Initialized {
    static final long SEED = words(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);

    static long take(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
      return SEED + a - b + c * d - e + f * g - h + i * j;
    }
  }

  public static void main(String[] args) {
    Mixer[] mixers = {new Plain(), new Reversing()};
    for (int n = 0; n < 8000; n++) {
      Trace.add(crowded("a", "c", "e", "f", 0x7ff0000000000001L + n, 0x7f800001 + n, -n, n, 2));
      byte first = (byte) (n < 5000 ? n & 63 : n);
      Trace.add(mixers[n < 6000 ? 0 : n & 1].mix(first, n + 0.5, (long) n << 33, n / 4f, (char) -n, "four", -n,
          (short) (n * 9), 1.5f, words(1, n, 3, 4, 5, 6, 7, 8, 9, 10, -n, 12), n % 3 == 0, 1e10, -n, -0.25f, n * 1e-3,
          ~n, 7f, 8d, n * n, n, 1d / (n + 1)));
      if (n > 7000) Trace.add(Initialized.take(n, 2, 3, 4, 5, 6, 7, 8, 9, -n));
    }
    Trace.print("arguments");
  }
}
