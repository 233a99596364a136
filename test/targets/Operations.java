// flags: -Xbatch -XX:CompileThreshold=100 -XX:SharkCompileOnly=*::subject* -XX:SharkPrintAssembly=*

/** Operations that some target has no instruction for. LLVM aborts the process on one that it cannot select. */
public class Operations {
  // CHECK: Operations::subjectDoubles
  static double subjectDoubles(double a, double b) {
    return Math.min(a, b) + Math.max(a, b) + Math.floor(a) + Math.ceil(a) + Math.rint(a) + Math.fma(a, b, a) + a % b
        + (long) a + (int) b;
  }

  // ARM's vector unit would take a subnormal number for zero.
  // CHECK: Operations::subjectFloats
  // CHECK-NOT: {{vm(in|ax).f32}}
  static float subjectFloats(float a, float b) {
    return Math.min(a, b) + Math.max(a, b) + Math.fma(a, b, a) + (float) Math.sqrt(a) + (long) a + (int) b;
  }

  // CHECK: Operations::subjectLongs
  static double subjectLongs(long a, long b) {
    return a / b + a % b + Long.bitCount(a) + Long.numberOfLeadingZeros(a) + Long.numberOfTrailingZeros(a)
        + Long.reverseBytes(a) + Math.abs(a) + Math.min(a, b) + (float) a + (double) b + Long.reverse(a)
        + Long.divideUnsigned(a, b) + Long.remainderUnsigned(a, b);
  }

  public static void main(String[] args) {
    for (int i = 1; i < 300; i++) subjectDoubles(i, 3);
    for (int i = 1; i < 300; i++) subjectFloats(i, 3);
    for (int i = 1; i < 300; i++) subjectLongs(i, 3);
  }
}
