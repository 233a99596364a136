// flags: -XX:SharkPrintLLVM=*
// off: -XX:-OptimizeThoroughly
public class Thoroughness {
  // The ranges of values show that the remainder is of a number that is not negative.
  // CHECK-LABEL: define {{.*}}Thoroughness::subject
  // CHECK-NOT: srem
  // CHECK: urem
  // OFF-LABEL: define {{.*}}Thoroughness::subject
  // OFF: srem
  static int subject(int x) {
    if (x < 5) return 0;
    return (x - 3) % 7;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subject(i % 100);
  }
}
