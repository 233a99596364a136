import support.Edges;
import support.Trace;

/** JNI calls, through libffi while cold and a compiled wrapper once hot: arguments, results, locks and exceptions. */
public class NativeArguments {
  int field = 3;

  static native long words(byte a, char b, short c, int d, long e, boolean f, byte g, char h, short i, int j, long k);
  static native double floats(float a, double b, float c, double d, float e, double f, float g, double h, float i,
      double j, float k, float l);
  native double mixed(int a, float b, int[] c, double d, long e, String f, float g, byte h, double i, Object j, float k,
      double l, short m, float n, double o, long p, float q, int[] r);

  static native boolean toBoolean(int value);
  static native byte toByte(int value);
  static native char toChar(int value);
  static native short toShort(int value);
  static native float toFloat(int value);
  static native Object choose(boolean first, Object a, Object b);
  static native int[] squares(int count);

  /** Calls {@link #back}. */
  synchronized native long callBack(int depth, int divisor);
  static native void raise(boolean really);
  static native void absent();

  long back(int depth, long wide, float single, double real, int divisor) {
    Trace.add(Thread.holdsLock(this));
    // Where the peer is OpenJDK's Zero, a long division by zero would have a message of its own.
    return depth == 0 ? wide + 12 / divisor : callBack(depth - 1, divisor) + (long) (single * real);
  }

  void round(int n, boolean late) {
    int i = Edges.INTS[n % Edges.INTS.length];
    long l = Edges.LONGS[n % Edges.LONGS.length];
    int[] array = {n};
    Trace.add(words((byte) i, (char) i, (short) i, i, l, i < 0, (byte) ~i, (char) ~i, (short) ~i, ~i, ~l));
    Trace.add(floats(n, 0.5, -n, i, 0.25f, 6, 7, n / 8d, 9, -10, n / 4f, 12));
    Trace.add(mixed(i, 1.5f, array, n, l >> 20, "text", -2f, (byte) n, 0.125, late ? null : this, 3f, 4d,
        (short) -n, 5f, 6d, n, 7f, array));
    Trace.add(array[0]);
    Trace.add((toBoolean(i) ? 1 : 0) + 3 * toByte(i) + 5 * toChar(i) + 7 * toShort(i));
    Trace.add(toFloat(i));
    Trace.add((String) choose(n % 2 == 0, "first", late ? null : "second"));
    Trace.add(squares(n % 4));
    Trace.add(callBack(n % 3, late ? n % 5 : 2));
    raise(late && n % 7 == 0);
  }

  public static void main(String[] args) {
    System.loadLibrary("NativeArguments");
    NativeArguments object = new NativeArguments();
    for (int n = 0; n < 6000; n++) {
      try {
        object.round(n, n > 5000);
      } catch (RuntimeException e) {
        Trace.add(e);
        for (StackTraceElement frame : e.getStackTrace()) Trace.add(frame.getMethodName() + frame.getLineNumber());
      }
      Trace.add(Thread.holdsLock(object));
      if (n % 2000 == 1999) Trace.print(n);
    }
    for (int n = 0; n < 300; n++) {
      try {
        absent();
      } catch (UnsatisfiedLinkError e) {
        Trace.add(e);
      }
    }
    Trace.print("absent");
  }
}
