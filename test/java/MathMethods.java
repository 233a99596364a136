import support.Edges;
import support.Trace;

/** The methods of Math and of the boxes that a compiler replaces with instructions, on edge values. */
public class MathMethods {
  static void add(long a, long b, long c, long d) {
    Trace.add(a + 3 * b);
    Trace.add(c + 3 * d);
  }

  static void addAll(double a, double b, double c, double d) {
    Trace.add(a);
    Trace.add(b);
    Trace.add(c);
    Trace.add(d);
  }

  static void bits(int a, int b, long c, long d) {
    add(Integer.bitCount(a), Integer.numberOfLeadingZeros(a), Integer.numberOfTrailingZeros(a), Integer.reverse(a));
    add(Long.bitCount(c), Long.numberOfLeadingZeros(c), Long.numberOfTrailingZeros(c), Long.reverse(c));
    add(Integer.reverseBytes(a), Long.reverseBytes(c), Short.reverseBytes((short) a), Character.reverseBytes((char) a));
    add(Integer.rotateLeft(a, b), Integer.rotateRight(a, b), Long.rotateLeft(c, b), Long.rotateRight(c, b));
    add(Integer.compareUnsigned(a, b), Long.compareUnsigned(c, d), Integer.highestOneBit(a), Long.signum(c));
    add(Math.min(a, b), Math.max(a, b), Math.min(c, d), Math.max(c, d));
    add(Math.abs(a), Math.abs(c), Math.multiplyHigh(c, d), Math.abs(a) < 0 ? 1 : 0);
  }

  static long checked(int which, int a, int b, long c, long d) {
    return switch (which) {
      case 0 -> Math.addExact(a, b);
      case 1 -> Math.subtractExact(a, b);
      case 2 -> Math.multiplyExact(a, b);
      case 3 -> Math.addExact(c, d);
      case 4 -> Math.subtractExact(c, d);
      case 5 -> Math.multiplyExact(c, d);
      case 6 -> Math.negateExact(a) + Math.incrementExact(c) + Math.decrementExact(b);
      case 7 -> Math.toIntExact(c);
      case 8 -> Math.floorDiv(a, b) + Math.floorMod(c, d);
      default -> Integer.divideUnsigned(a, b) + Long.remainderUnsigned(c, d);
    };
  }

  static void exact(double a, double b, float c, float d) {
    addAll(Math.min(a, b), Math.max(a, b), Math.min(c, d), Math.max(c, d));
    addAll(Math.abs(a), Math.abs(c), Math.sqrt(a), (float) Math.sqrt(c));
    addAll(Math.floor(a), Math.ceil(a), Math.rint(a), Math.signum(c));
    add(Math.round(a), Math.round(c), Double.compare(a, b), Float.compare(c, d));
    add(Float.floatToIntBits(c * d), Double.doubleToLongBits(a / b), Double.isInfinite(a) ? 1 : 0, Math.getExponent(c));
    // The sign of a NaN is not specified.
    if (b == b && d == d) addAll(Math.copySign(a, b), Math.copySign(c, d), Math.signum(a), Math.nextUp(a));
  }

  /** Math may be an ulp from the true result, and so may StrictMath; special values must agree exactly. */
  static void near(double fast, double strict) {
    Trace.add((float) strict); // on i386 the last bit of the library's own result may differ
    boolean special = strict == 0 || !Double.isFinite(strict);
    Trace.add(special ? Double.compare(fast, strict) == 0 : Math.abs(fast - strict) <= 2 * Math.ulp(strict));
  }

  static void transcendental(double a, double b) {
    near(Math.sin(a), StrictMath.sin(a));
    near(Math.cos(a), StrictMath.cos(a));
    near(Math.tan(a), StrictMath.tan(a));
    near(Math.exp(a), StrictMath.exp(a));
    near(Math.log(a), StrictMath.log(a));
    near(Math.log10(a), StrictMath.log10(a));
    near(Math.pow(a, b), StrictMath.pow(a, b));
    near(Math.pow(a, 2), StrictMath.pow(a, 2));
    near(Math.pow(a, 0.5), StrictMath.pow(a, 0.5));
    near(Math.atan2(a, b), StrictMath.atan2(a, b));
  }

  public static void main(String[] args) {
    int ints = Edges.INTS.length;
    int longs = Edges.LONGS.length;
    for (int n = 0; n < 3 * ints * ints; n++) {
      bits(Edges.INTS[n % ints], Edges.INTS[n / ints % ints], Edges.LONGS[n % longs], Edges.LONGS[n / longs % longs]);
    }
    Trace.print("bits");
    for (int n = 1; n < 5000; n++) Trace.add(Math.pow(n / 7.0, 0.5) == Math.sqrt(n / 7.0));
    Trace.print("roots");
    for (int which = 0; which < 10; which++) {
      for (int n = 1; n < 500; n++) Trace.add(checked(which, n, n + 1, -n, n));
      for (int n = 0; n < ints * ints; n++) {
        try {
          Trace.add(checked(which, Edges.INTS[n % ints], Edges.INTS[n / ints], Edges.LONGS[n % longs],
              Edges.LONGS[n / longs % longs]));
        } catch (ArithmeticException e) {
          Trace.add(e);
        }
      }
      Trace.print("checked " + which);
    }
    int doubles = Edges.DOUBLES.length;
    int floats = Edges.FLOATS.length;
    for (int n = 0; n < 4 * doubles * doubles; n++) {
      exact(Edges.DOUBLES[n % doubles], Edges.DOUBLES[n / doubles % doubles], Edges.FLOATS[n % floats],
          Edges.FLOATS[n / floats % floats]);
    }
    Trace.print("exact");
    for (double a : Edges.DOUBLES) for (double b : Edges.DOUBLES) transcendental(a, b);
    Trace.print("transcendental");
    double signalling = Double.longBitsToDouble(0x7ff0000000000001L);
    for (double other : Edges.DOUBLES) {
      transcendental(signalling, other);
      transcendental(other, signalling);
      exact(signalling, other, Float.intBitsToFloat(0x7f800001), (float) other);
    }
    Trace.print("signalling");
    for (int n = 0; n < 300; n++) {
      addAll(Math.fma(1 + n * 0x1p-30, 1 - n * 0x1p-30, -1), Math.fma(1 + n * 0x1p-15f, 1 - n * 0x1p-15f, -1f),
          Double.longBitsToDouble((long) n << 54), Float.intBitsToFloat(n << 22));
    }
    Trace.print("fused");
  }
}
