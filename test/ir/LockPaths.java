// flags: -XX:SharkPrintLLVM=*
public class LockPaths {
  int count;

  // Each way has a path of plain stores, with the flag of the bias set, and one that compares and swaps.
  // CHECK-LABEL: define {{.*}}LockPaths::subjectLocked
  // CHECK: store volatile i8 1
  // CHECK-DAG: store volatile i32
  // CHECK-DAG: store volatile i32
  // CHECK-DAG: cmpxchg {{.*}} acquire
  // CHECK-DAG: cmpxchg {{.*}} release
  synchronized void subjectLocked() {
    count++;
  }

  // CHECK-LABEL: graph LockPaths::subjectNew
  // CHECK: New {{.*}}isBiased
  static Object subjectNew() {
    return new LockPaths();
  }

  public static void main(String[] args) {
    LockPaths shared = new LockPaths();
    for (int i = 0; i < 3000; i++) shared.subjectLocked();
    for (int i = 0; i < 3000; i++) subjectNew();
    System.out.println(shared.count);
  }
}
