// flags: -XX:SharkPrintLLVM=* -XX:-Inline
// off: -XX:-EarlyReturns
public class EarlyReturns {
  // Linking the frame takes volatile stores.
  // CHECK-LABEL: define {{.*}}EarlyReturns::subject
  // CHECK-NOT: store volatile
  // CHECK: br i1
  // CHECK: store volatile
  // OFF-LABEL: define {{.*}}EarlyReturns::subject
  // OFF-NOT: br i1
  // OFF: store volatile
  static int subject(int n) {
    return n < 2 ? n : subject(n - 1) + subject(n - 2);
  }

  public static void main(String[] args) {
    subject(20);
  }
}
