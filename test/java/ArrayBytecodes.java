import support.Edges;
import support.Trace;

/** Making, loading and storing arrays of each type, and the order in which their checks fail. */
public class ArrayBytecodes {
  static void elements(int length, int index, long value) {
    boolean[] z = new boolean[length];
    byte[] b = new byte[length];
    char[] c = new char[length];
    short[] s = new short[length];
    int[] i = new int[length];
    long[] l = new long[length];
    float[] f = new float[length];
    double[] d = new double[length];
    String[] a = new String[length];
    z[index] = value < 0;
    b[index] = (byte) value;
    c[index] = (char) value;
    s[index] = (short) value;
    i[index] = (int) value;
    l[index] = value;
    f[index] = value;
    d[index] = value;
    a[index] = "set";
    for (int k = 0; k < length; k++) {
      Trace.add((z[k] ? 1 : 0) + b[k] + 3 * c[k] + 5 * s[k] + 7L * i[k] + 11 * l[k] + (a[k] == null ? 0 : 13));
      Trace.add(f[k] - 2 * d[k]);
    }
  }

  static void dimensions(int a, int b, int c) {
    long[][][] full = new long[a][b][c];
    Object[][][] partial = new String[a][b][];
    Trace.add(full.length + partial.getClass().getName());
    if (a == 0 || b == 0) return;
    Trace.add(full[0] == full[a - 1]);
    Trace.add(full[a - 1][b - 1].length);
    Trace.add(partial[a - 1][b - 1] == null);
  }

  /** The right side is evaluated before the array is checked for null, the index for range, or the value for type. */
  static void order(Object[] array, int index, int divisor) {
    array[index] = 10 / divisor > 1 ? "text" : Integer.valueOf(1);
    Trace.add(array.length);
  }

  static int aliased(int[] a, int[] b, int i, int j) {
    a[i] = 1;
    b[j] = 2;
    return a[i]++ + b[j];
  }

  static long load(byte[] bytes, long[] longs, int index) {
    return index % 2 == 0 ? bytes[index] : longs[index];
  }

  public static void main(String[] args) {
    for (int i = 0; i < 6000; i++) {
      boolean late = i > 4500;
      try {
        elements(late ? i % 7 - 1 : 3, late ? i % 5 - 1 : i % 3, Edges.LONGS[i % Edges.LONGS.length]);
      } catch (RuntimeException e) {
        Trace.add(e);
      }
    }
    Trace.print("elements");
    for (int i = 0; i < 4000; i++) {
      try {
        if (i < 3500) dimensions(2, 1 + i % 2, i % 3);
        else dimensions(i % 4 - 1, i / 4 % 4 - 1, i / 16 % 4 - 1);
      } catch (NegativeArraySizeException e) {
        Trace.add(e);
      }
    }
    Trace.print("dimensions");
    for (int i = 0; i < 5000; i++) {
      int faults = i < 4500 ? 0 : i;
      try {
        order((faults & 1) != 0 ? null : new String[2], faults & 2, (faults & 4) != 0 ? 0 : 1 + (faults & 8));
      } catch (RuntimeException e) {
        Trace.add(e);
      }
    }
    Trace.print("order of checks");
    int[] first = new int[2];
    for (int i = 0; i < 6000; i++) Trace.add(aliased(first, i < 5000 ? new int[2] : first, i & 1, i >> 1 & 1));
    Trace.print("aliases");
    for (int i = 0; i < 5000; i++) {
      try {
        int index = i < 4500 ? i % 3 : Edges.INTS[i % Edges.INTS.length];
        Trace.add(load(new byte[] {-1, 2, -3}, new long[] {4, 5}, index));
      } catch (ArrayIndexOutOfBoundsException e) {
        Trace.add(e);
      }
    }
    Trace.print("far indices");
    try {
      System.out.println(new long[Integer.MAX_VALUE].length);
    } catch (OutOfMemoryError e) {
      System.out.println("too long");
    }
  }
}
