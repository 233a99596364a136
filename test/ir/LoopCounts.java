// flags: -XX:+TieredCompilation
public class LoopCounts {
  // Only the first loop could come back by on-stack replacement, so only that may leave the quick code.
  // CHECK-LABEL: graph LoopCounts::subject
  // CHECK: Count inLoop
  // CHECK-NOT: inLoop
  // CHECK: Count
  // CHECK-NOT: inLoop
  // CHECK: Return
  static int subject(int rounds) {
    int sum = 0;
    for (int i = 0; i < rounds; i++) sum += i;
    return sum + switch (rounds) {
      default -> {
        for (int i = 0; i < rounds; i++) sum ^= i;
        yield sum;
      }
    };
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subject(1);
  }
}
