// off: -XX:-PartialEscapeAnalysis
public class PartialEscapes {
  record Key(int number, Object name) {}

  static Object kept;

  // CHECK-LABEL: graph PartialEscapes::subjectMiss
  // CHECK-NOT: New
  // CHECK: Branch
  // CHECK-COUNT-2: New <PartialEscapes$Key>
  // CHECK-NOT: New
  // OFF-LABEL: graph PartialEscapes::subjectMiss
  // OFF: New
  // OFF: Branch
  static int subjectMiss(int x) {
    Key key = new Key(x, new Key(x + 1, null));
    if (key.number() % 8 != 0) return key.number();
    kept = key;
    return 0;
  }

  // The paths join, and it is still needed.
  // CHECK-LABEL: graph PartialEscapes::subjectUsedAfter
  // CHECK: New
  // CHECK: Branch
  // CHECK-NOT: New
  static int subjectUsedAfter(int x) {
    int[] cell = {x};
    Key key = new Key(x, cell);
    if (x % 8 == 0) kept = key;
    Thread.yield();
    return key.number();
  }

  // Each round of the loop would make a copy of its own.
  // CHECK-LABEL: graph PartialEscapes::subjectLoop
  // CHECK: New
  // CHECK: Branch
  // CHECK-NOT: New
  static void subjectLoop(int x) {
    Key key = new Key(x, null);
    for (int i = 0; i < 3; i++) {
      if ((x + i) % 32 == 0) kept = key;
    }
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectMiss(i);
    for (int i = 0; i < 3000; i++) subjectUsedAfter(i);
    for (int i = 0; i < 3000; i++) subjectLoop(i);
  }
}
