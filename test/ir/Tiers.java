// flags: -XX:+TieredCompilation -XX:+PrintCompilation -XX:SharkPrintGraph=none
public class Tiers {
  // CHECK: {{ 1 +}}Tiers::subjectCalled (
  // CHECK: {{ 4 +}}Tiers::subjectCalled (
  // A path that was pruned is taken, and one more round of compilation settles it.
  // CHECK: {{ 4 +}}Tiers::subjectCalled {{.*}} made not entrant
  // CHECK: {{ 4 +}}Tiers::subjectCalled (
  // CHECK-NOT: made not entrant
  static int subjectCalled(int x) {
    return x < 50_000 ? x : -x;
  }

  // CHECK: % b 4 Tiers::subjectLooping @
  static int subjectLooping() {
    int sum = 0;
    for (int i = 0; i < 100_000; i++) sum += i;
    return sum;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 100_000; i++) subjectCalled(i);
    subjectLooping();
  }
}
