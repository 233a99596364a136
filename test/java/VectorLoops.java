import support.Trace;

/** Loops that LLVM vectorises, at every length around a vector's, and on arrays that overlap or are the same. */
public class VectorLoops {
  static void shift(int[] to, int[] from, int distance, int n) {
    for (int i = 0; i < n; i++) to[i + distance] = from[i] * 3 + 1;
  }

  static long reduce(int[] values, int n) {
    long sum = 0;
    int least = Integer.MAX_VALUE;
    for (int i = 0; i < n; i++) {
      sum += values[i];
      least = Math.min(least, values[i]);
    }
    return sum ^ least;
  }

  static void narrow(byte[] bytes, short[] shorts, char[] chars, int count, int n) {
    for (int i = 0; i < n; i++) {
      bytes[i] = (byte) ((bytes[i] >>> count) + i * 37);
      shorts[i] = (short) (shorts[i] * 251 + bytes[i]);
      chars[i] = (char) (shorts[i] >> count ^ chars[i] << 3);
    }
  }

  /** Rounding makes the sum depend on the order of its terms. */
  static float dot(float[] a, double[] b, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * (float) b[i];
    return sum;
  }

  static void convert(int[] to, float[] a, double[] b, int n) {
    for (int i = 0; i < n; i++) to[i] = (int) (a[i] * 1e3f) + (int) (b[i] / a[i]);
  }

  static void fill(long[] longs, long value, int n) {
    for (int i = 0; i < n; i++) longs[i] = value;
  }

  public static void main(String[] args) {
    int[] ints = new int[80];
    byte[] bytes = new byte[80];
    short[] shorts = new short[80];
    char[] chars = new char[80];
    long[] longs = new long[80];
    float[] floats = new float[80];
    double[] doubles = new double[80];
    for (int i = 0; i < 80; i++) {
      floats[i] = (i % 7 - 3) * (float) (1 << i % 25) / 3;
      doubles[i] = i % 9 / 7d;
    }
    for (int round = 0; round < 4000; round++) {
      int n = round % 71;
      convert(ints, floats, doubles, n);
      shift(ints, round < 3300 ? ints.clone() : ints, round % 9, n);
      narrow(bytes, shorts, chars, round % 37, n);
      fill(longs, round % 3 == 0 ? 0 : -round, n);
      Trace.add(reduce(ints, n + 9));
      Trace.add(dot(floats, doubles, n));
      for (int i = Math.max(0, n - 2); i <= n; i++) Trace.add(bytes[i] + 3 * shorts[i] + 5 * chars[i] + longs[i]);
    }
    Trace.print("vectors");
  }
}
