// javac: --add-modules=jdk.incubator.vector
// flags: --add-modules=jdk.incubator.vector -XX:CompileThreshold=200
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.B2I;
import static jdk.incubator.vector.VectorOperators.GT;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** What is left of the library's code. The OFF lines are for -XX:-EnableVectorSupport. */
public class Graphs {
  static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_256;
  static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
  static final VectorShuffle<Integer> REVERSE = VectorShuffle.fromOp(INTS, i -> 7 - i);
  static Object kept;

  // The range checks leave the loop, and the sum is rebuilt at an exit.
  // CHECK-LABEL: graph Graphs::subjectDot
  // CHECK-NOT: {{BoxVector|New|Call}}
  // CHECK: float8 {{.*}} = Phi
  // CHECK-NOT: {{BoxVector|New|Call|Guard}}
  // CHECK: float8 {{.*}} = Lanewise {{.*}}FusedMultiplyAdd
  // CHECK-NOT: {{BoxVector|New|Call}}
  // CHECK: Reduce
  // CHECK: virtual {{.*}}Float256Vector
  // OFF-LABEL: graph Graphs::subjectDot
  // OFF-NOT: Lanewise
  // OFF: graph Graphs::subjectMasked
  static float subjectDot(float[] a, float[] b) {
    FloatVector sum = FloatVector.zero(FLOATS);
    for (int i = 0; i < FLOATS.loopBound(a.length); i += FLOATS.length()) {
      sum = multiplyAdd(FloatVector.fromArray(FLOATS, a, i), FloatVector.fromArray(FLOATS, b, i), sum);
    }
    return sum.reduceLanes(ADD);
  }

  static FloatVector multiplyAdd(FloatVector a, FloatVector b, FloatVector c) {
    return a.fma(b, c);
  }

  // CHECK-LABEL: graph Graphs::subjectMasked
  // CHECK-NOT: {{BoxVector|New|Call}}
  // CHECK: mask8 [[MASK:v[0-9]+]] = CompareLanes
  // CHECK-NOT: {{BoxVector|New|Call}}
  // CHECK: StoreVector {{.*}} [[MASK]] alias
  // CHECK-NOT: {{BoxVector|New|Call}}
  // CHECK: asked for
  static long subjectMasked(int[] a, int[] b) {
    long bits = 0;
    for (int i = 0; i < a.length; i += INTS.length()) {
      IntVector lanes = IntVector.fromArray(INTS, a, i);
      VectorMask<Integer> large = lanes.compare(GT, 3);
      lanes.intoArray(b, i, large);
      bits += large.toLong() + large.trueCount();
    }
    return bits;
  }

  // CHECK-LABEL: graph Graphs::subjectMoves
  // CHECK-NOT: {{BoxVector|UnboxVector|New|Call}}
  // CHECK: int8 {{.*}} = ConvertLanes
  // CHECK-NOT: {{BoxVector|UnboxVector|New|Call}}
  // CHECK: int8 {{.*}} = Gather
  // CHECK-NOT: {{BoxVector|UnboxVector|New|Call}}
  // CHECK: int8 {{.*}} = Permute
  // CHECK-NOT: {{BoxVector|UnboxVector|New|Call}}
  // CHECK: asked for
  static void subjectMoves(byte[] bytes, int[] a, int[] map) {
    var wide = ByteVector.fromArray(ByteVector.SPECIES_64, bytes, 0).convertShape(B2I, INTS, 0);
    IntVector.fromArray(INTS, a, 0, map, 0).add(wide).rearrange(REVERSE).intoArray(a, 8);
  }

  // The library has seen other species. The vector is unboxed before the loop, and boxed only where it escapes.
  // CHECK-LABEL: graph Graphs::subjectEscaping
  // CHECK-NOT: {{BoxVector|New|Call}}
  // CHECK: UnboxVector
  // CHECK: int4 {{.*}} = Phi
  // CHECK-COUNT-2: = BoxVector
  // CHECK-NOT: {{BoxVector|New|Call}}
  // CHECK: asked for
  static IntVector subjectEscaping(IntVector sum, int[] a) {
    for (int i = 0; i < a.length; i += 4) {
      sum = sum.add(IntVector.fromArray(IntVector.SPECIES_128, a, i));
      if (i == 20) kept = sum;
    }
    return sum;
  }

  public static void main(String[] args) {
    int[] ints = java.util.stream.IntStream.range(0, 64).toArray();
    for (int i = 0; i < 300; i++) subjectDot(new float[64], new float[64]);
    for (int i = 0; i < 300; i++) subjectMasked(ints, new int[64]);
    for (int i = 0; i < 300; i++) subjectMoves(new byte[8], new int[16], ints);
    for (int i = 0; i < 300; i++) subjectEscaping(IntVector.zero(IntVector.SPECIES_128), ints);
  }
}
