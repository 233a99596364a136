// off: -XX:-EliminateFences
public class UnpublishedStores {
  static UnpublishedStores kept;

  volatile int state;

  // CHECK-LABEL: graph UnpublishedStores::subjectBefore
  // CHECK: StoreField {{.*}}volatile{{.*}} isUnpublished
  // OFF-LABEL: graph UnpublishedStores::subjectBefore
  // OFF: StoreField {{.*}}volatile{{$}}
  static void subjectBefore(int x) {
    UnpublishedStores made = new UnpublishedStores();
    made.state = x;
    kept = made;
  }

  // CHECK-LABEL: graph UnpublishedStores::subjectAfter
  // CHECK: StoreField {{.*}}volatile{{$}}
  static void subjectAfter(int x) {
    UnpublishedStores made = new UnpublishedStores();
    kept = made;
    made.state = x;
  }

  // CHECK-LABEL: graph UnpublishedStores::subjectOnOnePath
  // CHECK: StoreField {{.*}}volatile{{$}}
  static void subjectOnOnePath(int x) {
    UnpublishedStores made = new UnpublishedStores();
    if (x % 2 == 0) kept = made;
    made.state = x;
  }

  // The second round follows the first one's escape.
  // CHECK-LABEL: graph UnpublishedStores::subjectInLoop
  // CHECK: StoreField {{.*}}volatile{{$}}
  static void subjectInLoop(int x) {
    UnpublishedStores made = new UnpublishedStores();
    for (int i = 0; i < x % 8; i++) {
      made.state = i;
      kept = made;
    }
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectBefore(i);
    for (int i = 0; i < 3000; i++) subjectAfter(i);
    for (int i = 0; i < 3000; i++) subjectOnOnePath(i);
    for (int i = 0; i < 3000; i++) subjectInLoop(i);
  }
}
