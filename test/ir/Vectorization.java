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

  public static void main(String[] args) {
    for (int i = 0; i < 300; i++) subject(new int[1000]);
  }
}
