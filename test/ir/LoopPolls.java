public class LoopPolls {
  // CHECK-LABEL: graph LoopPolls::subjectShort
  // CHECK: Guard
  // CHECK-NOT: {{ Poll}}
  // CHECK: Return
  // CHECK-NOT: {{ Poll}}
  static int subjectShort(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum = sum * 31 + i;
    return sum;
  }

  // CHECK-LABEL: graph LoopPolls::subjectLong
  // CHECK: Min
  // CHECK: {{ Poll}}
  static int subjectLong(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum = sum * 31 + i;
    return sum;
  }

  // CHECK-LABEL: graph LoopPolls::subjectMostlyShort
  // CHECK-NOT: {{ Poll}}
  // CHECK-LABEL: graph LoopPolls::subjectMostlyShort
  // CHECK: {{ Poll}}
  static int subjectMostlyShort(int count) {
    int sum = 0;
    for (int i = 0; i < count && i != 3; i++) sum = sum * 31 + i;
    return sum;
  }

  // The limit has never been reached.
  // CHECK-LABEL: graph LoopPolls::subjectSearch
  // CHECK-NOT: {{ Poll}}
  // CHECK: Predicated
  // CHECK-NOT: {{ Poll}}
  static int subjectSearch(int[] values, int count) {
    for (int i = 0; i < count; i++) {
      if (values[i] == 1) return i;
    }
    return -1;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectShort(5);
    for (int i = 0; i < 3000; i++) subjectLong(500);
    for (int i = 0; i < 3000; i++) subjectMostlyShort(2 + i % 4);
    for (int i = 0; i < 6000; i++) subjectMostlyShort(1_000_000);
    for (int i = 0; i < 3000; i++) subjectSearch(new int[] {0, 0, 1, 0}, 4);
  }
}
