// javac: --add-modules=jdk.incubator.vector
// flags: --add-modules=jdk.incubator.vector -XX:CompileThreshold=200
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** A debuggee whose vectors have no boxes while it calls. */
public class Unboxed {
  static void ready() {}

  static void reached() {}

  // Its recursion keeps it from being wholly inlined.
  static void pause(int depth, boolean stops) {
    if (depth > 0) {
      pause(depth - 1, stops);
    } else if (stops) {
      reached();
    }
  }

  // CHECK-LABEL: graph Unboxed::subject
  // CHECK-NOT: BoxVector
  // CHECK: StoreHome
  // CHECK-NOT: BoxVector
  // CHECK: asked for
  static long subject(int[] values, boolean stops) {
    IntVector sum = IntVector.fromArray(IntVector.SPECIES_256, values, 0);
    VectorMask<Integer> small = sum.lt(4);
    IntVector squares = sum.mul(sum);
    pause(9, stops);
    return sum.add(squares, small).reduceLanes(VectorOperators.ADD) * 1000 + small.toLong();
  }

  public static void main(String[] args) {
    int[] values = {1, 2, 3, 4, 5, 6, 7, 0};
    for (int i = 0; i < 300; i++) subject(values, false);
    ready();
    System.out.println(subject(values, true));
  }
}
