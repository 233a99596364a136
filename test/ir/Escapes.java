// off: -XX:-DoEscapeAnalysis
public class Escapes {
  record Pair(int left, int right) {}

  static Object kept;

  static int second(int... values) {
    return values[1];
  }

  // CHECK-LABEL: graph Escapes::subjectRareEscape
  // CHECK-NOT: New
  // CHECK: virtual {{.*}}Escapes$Pair
  // OFF-LABEL: graph Escapes::subjectRareEscape
  // OFF: New
  static int subjectRareEscape(int x) {
    Pair pair = new Pair(x, x + 1);
    if (x < 0) kept = pair;
    return pair.left() + pair.right();
  }

  // CHECK-LABEL: graph Escapes::subjectVarargs
  // CHECK-NOT: NewArray
  // CHECK: Return
  static int subjectVarargs(int x) {
    return second(1, x, 3);
  }

  // CHECK-LABEL: graph Escapes::subjectEscape
  // CHECK: New
  static void subjectEscape(int x) {
    kept = new Pair(x, x);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectRareEscape(i);
    for (int i = 0; i < 3000; i++) subjectVarargs(i);
    for (int i = 0; i < 3000; i++) subjectEscape(i);
  }
}
