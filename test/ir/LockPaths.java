// flags: -XX:SharkPrintLLVM=*
public class LockPaths {
  int count;

  // Only entering a lock that has no owner takes an atomic instruction.
  // CHECK-LABEL: define {{.*}}LockPaths::subject
  // CHECK: cmpxchg
  // CHECK-NOT: cmpxchg
  synchronized void subject() {
    count++;
  }

  public static void main(String[] args) {
    LockPaths shared = new LockPaths();
    for (int i = 0; i < 3000; i++) shared.subject();
    System.out.println(shared.count);
  }
}
