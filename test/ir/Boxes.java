// off: -XX:-EliminateAutoBox
public class Boxes {
  static Long kept;

  // CHECK-LABEL: graph Boxes::subject
  // CHECK-NOT: {{= Box|New|Load}}
  // CHECK: virtual {{.*}}java.lang.Long
  // OFF-LABEL: graph Boxes::subject
  // OFF: New
  static long subject(long x) {
    Long box = x;
    if (x < 0) kept = box;
    return box + 1;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subject(i % 300);
  }
}
