// off: -XX:-RangeCheckElimination
public class LoopChecks {
  // CHECK-LABEL: graph LoopChecks::subjectLinear
  // CHECK: Phi
  // CHECK-NOT: {{Check |Guard|Poll}}
  // CHECK: Element
  // CHECK-NOT: {{Check |Guard}}
  // OFF-LABEL: graph LoopChecks::subjectLinear
  // OFF: Phi
  // OFF: Check {{.*}} failure=range
  static int subjectLinear(int[] values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += values[2 * i + 1];
    return sum;
  }

  // CHECK-LABEL: graph LoopChecks::subjectSecondCounter
  // CHECK: Phi
  // CHECK-NOT: {{Check |Guard|Poll}}
  // CHECK: Element
  // CHECK-NOT: {{Check |Guard}}
  static void subjectSecondCounter(int[] values, int at, int count) {
    for (int i = 0; i < count; i++) values[at++] = i;
  }

  // CHECK-LABEL: graph LoopChecks::subjectString
  // CHECK: Phi
  // CHECK-NOT: {{Check |Guard|Poll}}
  // CHECK: Element
  // CHECK-NOT: {{Check |Guard}}
  static int subjectString(String text, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += text.charAt(i);
    return sum;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectLinear(new int[20], 5);
    for (int i = 0; i < 3000; i++) subjectSecondCounter(new int[20], i % 4, 5);
    for (int i = 0; i < 3000; i++) subjectString("characters", 5);
  }
}
