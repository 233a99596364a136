public class StaleTests {
  static volatile int shared;
  static int plain = 3;
  static Object kept;

  static int inlined() {
    return plain;
  }

  // CHECK-LABEL: graph StaleTests::subjectAlone
  // CHECK-NOT: IsStale
  // CHECK: Return
  static int subjectAlone(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += inlined();
    return sum;
  }

  // CHECK-LABEL: graph StaleTests::subjectSynchronizing
  // CHECK: IsStale
  // CHECK-NOT: IsStale
  // CHECK: Return
  static int subjectSynchronizing() {
    return inlined() + shared + inlined() + inlined();
  }

  // The world cannot stop between the reads, but it can at the allocation.
  // CHECK-LABEL: graph StaleTests::subjectStopping
  // CHECK: IsStale
  // CHECK-NOT: IsStale
  // CHECK: NewArray
  // CHECK: IsStale
  // CHECK-NOT: IsStale
  // CHECK: Return
  static int subjectStopping() {
    int sum = shared + inlined() + shared + inlined();
    kept = new int[sum];
    return inlined() + shared + inlined() + shared + inlined();
  }

  public static void main(String[] args) {
    long sum = 0;
    for (int i = 0; i < 5_000; i++) sum += subjectAlone(4);
    for (int i = 0; i < 50_000; i++) sum += subjectSynchronizing();
    for (int i = 0; i < 50_000; i++) sum += subjectStopping();
    System.out.println(sum);
  }
}
