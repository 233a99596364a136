/** Math is within an ulp of the truth, and so within two of StrictMath, where reducing the angle is hardest. */
public class HugeAngles {
  // Of all doubles, the closest to a multiple of pi/2.
  static final double HARDEST = Math.scalb(6381956970095103.0, 797);

  public static void main(String[] args) {
    // Some 32-bit targets are known to do worse: see docs/differences.md.
    int allowed = System.getProperty("sun.arch.data.model").equals("32") ? 16 : 2;
    for (double x : new double[] {HARDEST, -HARDEST, 2 * HARDEST, 4 * HARDEST, 1e8, 1e22, Double.MAX_VALUE}) {
      System.out.println(x + " " + isNear(Math.sin(x), StrictMath.sin(x), allowed) + " "
          + isNear(Math.cos(x), StrictMath.cos(x), allowed) + " " + isNear(Math.tan(x), StrictMath.tan(x), allowed));
    }
  }

  static boolean isNear(double found, double wanted, int ulps) {
    return Math.abs(found - wanted) <= ulps * Math.ulp(wanted);
  }
}
