// flags: -XX:SharkPrintLLVM=*
// off: -XX:-UseSuperWord
public class Vectorization {
  // CHECK-LABEL: define {{.*}}Vectorization::subject
  // CHECK: add <{{.*}} x i32>
  // OFF-LABEL: define {{.*}}Vectorization::subject
  // OFF-NOT: x i32>
  static int subject(int[] values) {
    int sum = 0;
    for (int value : values) sum += value;
    return sum;
  }

  // The rounds can be counted, since i + 1 does not wrap. With no fast-math flag, the lanes are added in order.
  // CHECK-LABEL: define {{.*}}Vectorization::subjectPairs
  // CHECK: fdiv <{{.*}} x float>
  // CHECK: call float @llvm.vector.reduce.fadd
  static float subjectPairs(float[] values) {
    float sum = 0;
    for (int i = 0; i + 1 < values.length; i += 2) sum += (float) Math.sqrt(values[i]) / values[i + 1];
    return sum;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 300; i++) subject(new int[1000]);
    for (int i = 0; i < 300; i++) subjectPairs(new float[1000]);
  }
}
