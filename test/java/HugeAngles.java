import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;

/** Math is within an ulp of the truth where reducing the angle is hardest: next to a multiple of pi/2, at any size. */
public class HugeAngles {
  static final int BITS = 1300;
  static final BigInteger ONE = BigInteger.ONE.shiftLeft(BITS);
  // Machin's formula.
  static final BigInteger RIGHT_ANGLE = arcCotangent(5).shiftLeft(3).subtract(arcCotangent(239).shiftLeft(1));
  // Of all doubles, the closest to a multiple of pi/2.
  static final double HARDEST = Math.scalb(6381956970095103.0, 797);

  public static void main(String[] args) {
    for (double x : new double[] {HARDEST, -HARDEST, 2 * HARDEST, 4 * HARDEST, 1e8, 1e22, Double.MAX_VALUE}) {
      System.out.println(x + " " + isNear(Math.sin(x), StrictMath.sin(x)) + " "
          + isNear(Math.cos(x), StrictMath.cos(x)) + " " + isNear(Math.tan(x), StrictMath.tan(x)));
    }
    int angles = 0;
    for (int exponent = -52; exponent <= Double.MAX_EXPONENT - 52; exponent += 3) {
      double angle = Math.scalb((double) hardestMultiple(ONE.shiftLeft(exponent)), exponent);
      if (angle < 1) continue;
      check(angle);
      angles++;
    }
    System.out.println(angles + " angles");
    for (double x : new double[] {1e8, 1e22, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN}) {
      System.out.println((float) Math.sin(x) + " " + (float) Math.cos(x) + " " + (float) Math.tan(x));
    }
  }

  /** StrictMath may be an ulp out too. */
  static boolean isNear(double found, double strict) {
    return Math.abs(found - strict) <= 2 * Math.ulp(strict);
  }

  static BigInteger arcCotangent(int n) {
    BigInteger sum = BigInteger.ZERO;
    BigInteger power = ONE.divide(BigInteger.valueOf(n));
    for (int k = 1; power.signum() != 0; k += 2, power = power.divide(BigInteger.valueOf(-n * n))) {
      sum = sum.add(power.divide(BigInteger.valueOf(k)));
    }
    return sum;
  }

  /** The factor below 2^53 that brings the unit closest to a whole number of right angles, by continued fractions. */
  static long hardestMultiple(BigInteger unit) {
    BigInteger dividend = RIGHT_ANGLE.shiftRight(BITS - 200);
    BigInteger divisor = unit.mod(RIGHT_ANGLE).shiftRight(BITS - 200);
    long previous = 0;
    long factor = 1;
    while (true) {
      BigInteger[] step = dividend.divideAndRemainder(divisor);
      if (step[0].doubleValue() * factor + previous >= 0x1p53) return factor;
      long next = step[0].longValue() * factor + previous;
      previous = factor;
      factor = next;
      dividend = divisor;
      divisor = step[1];
    }
  }

  static void check(double angle) {
    int exponent = Math.getExponent(angle) - 52;
    BigInteger exact = BigInteger.valueOf((long) Math.scalb(angle, -exponent)).shiftLeft(BITS + exponent);
    BigInteger turns = exact.add(RIGHT_ANGLE.shiftRight(1)).divide(RIGHT_ANGLE);
    // So small that it is its own sine and tangent.
    BigDecimal rest = new BigDecimal(exact.subtract(turns.multiply(RIGHT_ANGLE)).shiftRight(BITS - 200))
        .divide(new BigDecimal(BigInteger.ONE.shiftLeft(200)), MathContext.DECIMAL128);
    BigDecimal signed = turns.testBit(1) ? rest.negate() : rest;
    if (turns.testBit(0)) {
      expect("cos", -angle, Math.cos(-angle), signed.negate());
      expect("tan", -angle, Math.tan(-angle), BigDecimal.ONE.divide(rest, MathContext.DECIMAL128));
    } else {
      expect("sin", angle, Math.sin(angle), signed);
      expect("tan", angle, Math.tan(angle), rest);
    }
  }

  static void expect(String function, double angle, double found, BigDecimal wanted) {
    if (new BigDecimal(found).subtract(wanted).abs().doubleValue() < Math.ulp(found)) return;
    throw new AssertionError(function + "(" + angle + ") is " + wanted + ", not " + found);
  }
}
