// off: -XX:-EliminateLocks
public class LockElision {
  int count;

  synchronized void increment() {
    count++;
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

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectPrivate();
    for (int i = 0; i < 3000; i++) new LockElision().subjectNested();
    for (int i = 0; i < 3000; i++) new LockElision().subjectAdjacent();
  }
}
