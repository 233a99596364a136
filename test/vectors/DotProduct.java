// javac: --add-modules=jdk.incubator.vector
// flags: --add-modules=jdk.incubator.vector -Xbatch -XX:CompileThreshold=100 -XX:-TieredCompilation
// flags: -XX:SharkCompileOnly=*::subject* -XX:SharkPrintAssembly=*
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** Each port's own instructions. */
public class DotProduct {
  // CHECK-LABEL: DotProduct::subjectInts{{"?}}:
  // amd64: vpmulld
  // arm64: mla v{{[0-9]+}}.4s
  // armhf: vmla.i32 q
  // i386: pmuludq
  // mips64el: maddv.w
  // ppc64el: vmuluwm
  // riscv64: {{vmacc|vmadd}}.vv
  // s390x: vmalf
  static int subjectInts(int[] a, int[] b) {
    IntVector sum = IntVector.zero(IntVector.SPECIES_128);
    for (int i = 0; i < a.length; i += sum.length()) {
      sum = sum.add(IntVector.fromArray(sum.species(), a, i).mul(IntVector.fromArray(sum.species(), b, i)));
    }
    return sum.reduceLanes(VectorOperators.ADD);
  }

  // CHECK-LABEL: DotProduct::subjectFloats{{"?}}:
  // amd64: vmulps
  // arm64: fmul v{{[0-9]+}}.4s
  // On armhf the vector unit would lose subnormal numbers.
  // armhf-NOT: {{v(mul|add|mla).f32 [qd]}}
  // i386: mulps
  // mips64el: fmul.w
  // ppc64el: xvmulsp
  // riscv64: vfmul.vv
  // s390x: vfmsb
  static float subjectFloats(float[] a, float[] b) {
    FloatVector sum = FloatVector.zero(FloatVector.SPECIES_128);
    for (int i = 0; i < a.length; i += sum.length()) {
      sum = sum.add(FloatVector.fromArray(sum.species(), a, i).mul(FloatVector.fromArray(sum.species(), b, i)));
    }
    return sum.reduceLanes(VectorOperators.ADD);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 120; i++) subjectInts(new int[16], new int[16]);
    for (int i = 0; i < 120; i++) subjectFloats(new float[16], new float[16]);
  }
}
