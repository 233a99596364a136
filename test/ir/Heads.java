// off: -XX:-PartialInlining
public class Heads {
  static int calls;

  // A recursion is inlined only so deep. Where that ends, the base case still is.
  // CHECK-LABEL: graph Heads::subjectBaseCase
  // CHECK-COUNT-6: Multiply
  // OFF-LABEL: graph Heads::subjectBaseCase
  // OFF-COUNT-5: Multiply
  // OFF-NOT: Multiply
  static int subjectBaseCase(int n, int x) {
    return n < 2 ? x * 77 : subjectBaseCase(n - 1, x + 1) + 1;
  }

  // The call would count a second time.
  // CHECK-LABEL: graph Heads::subjectEffectFirst
  // CHECK-COUNT-5: Multiply
  // CHECK-NOT: Multiply
  // OFF-LABEL: graph Heads::subjectEffectFirst
  static int subjectEffectFirst(int n, int x) {
    calls++;
    return n < 2 ? x * 77 : subjectEffectFirst(n - 1, x + 1) + 1;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 20_000; i++) subjectBaseCase(i % 5, i);
    for (int i = 0; i < 20_000; i++) subjectEffectFirst(i % 5, i);
  }
}
