// off: -XX:-EliminateLoads
public class Loads {
  int first = 1;
  int second;

  // A store to another field, or to an array, leaves what is known of this one.
  // CHECK-LABEL: graph Loads::subjectApart
  // CHECK: LoadField
  // CHECK-NOT: LoadField
  // OFF-LABEL: graph Loads::subjectApart
  // OFF-COUNT-2: LoadField
  static int subjectApart(Loads a, Loads b, int[] values) {
    b.second = values[0] = a.first;
    return a.first;
  }

  // CHECK-LABEL: graph Loads::subjectAliased
  // CHECK-COUNT-2: LoadField
  static int subjectAliased(Loads a, Loads b) {
    b.first = a.first + 1;
    return a.first;
  }

  record Span(int length) {}

  static void elsewhere() {
    Thread.yield();
  }

  // Not even a call in a loop changes a record.
  // CHECK-LABEL: graph Loads::subjectFinal
  // CHECK: LoadField
  // CHECK-NOT: LoadField
  // CHECK: Return
  // OFF-LABEL: graph Loads::subjectFinal
  // OFF-COUNT-2: LoadField
  static int subjectFinal(Span span) {
    int sum = span.length();
    for (int i = 0; i < 2; i++) {
      elsewhere();
      sum += span.length();
    }
    return sum;
  }

  // CHECK-LABEL: graph Loads::subjectAcrossCall
  // CHECK-COUNT-2: LoadField
  static int subjectAcrossCall(Loads a) {
    int before = a.first;
    elsewhere();
    return before + a.first;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectApart(new Loads(), new Loads(), new int[1]);
    for (int i = 0; i < 3000; i++) subjectAliased(new Loads(), new Loads());
    for (int i = 0; i < 3000; i++) subjectFinal(new Span(i));
    for (int i = 0; i < 3000; i++) subjectAcrossCall(new Loads());
  }
}
