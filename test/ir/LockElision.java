// off: -XX:-EliminateLocks
public class LockElision {
  static Object kept;

  int count;

  synchronized void increment() {
    count++;
  }

  synchronized void incrementIf(boolean wanted) {
    if (wanted) count++;
  }

  // CHECK-LABEL: graph LockElision::subjectPrivate
  // CHECK-NOT: {{ Lock |New}}
  // OFF-LABEL: graph LockElision::subjectPrivate
  // OFF: {{ Lock }}
  static int subjectPrivate() {
    LockElision own = new LockElision();
    own.increment();
    return own.count;
  }

  // CHECK-LABEL: graph LockElision::subjectNested
  // CHECK: {{ Lock }}
  // CHECK-NOT: {{ Lock }}
  // OFF-LABEL: graph LockElision::subjectNested
  // OFF-COUNT-2: {{ Lock }}
  synchronized void subjectNested() {
    increment();
  }

  // CHECK-LABEL: graph LockElision::subjectAdjacent
  // CHECK: {{ Lock }}
  // CHECK-NOT: {{ Lock }}
  // OFF-LABEL: graph LockElision::subjectAdjacent
  // OFF-COUNT-2: {{ Lock }}
  void subjectAdjacent() {
    increment();
    increment();
  }

  // If the allocation were delayed until the lock is held, and failed, nothing would release that.
  // CHECK-LABEL: graph LockElision::subjectBetween
  // CHECK: New
  // CHECK: {{ Lock }}
  // CHECK-NOT: {{ Lock |New}}
  void subjectBetween(int x) {
    Object made = new Object();
    if (x % 4 != 0) return;
    incrementIf(x % 8 == 0);
    kept = made;
    increment();
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectPrivate();
    for (int i = 0; i < 3000; i++) new LockElision().subjectNested();
    for (int i = 0; i < 3000; i++) new LockElision().subjectAdjacent();
    for (int i = 0; i < 3000; i++) new LockElision().subjectBetween(i);
  }
}
