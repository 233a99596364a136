// off: -XX:-ReassociateProducts
public class Products {
  // CHECK-LABEL: graph Products::subject
  // CHECK: Multiply [[X:v[0-9]+]] 31
  // CHECK: Multiply [[X]] 961
  // OFF-LABEL: graph Products::subject
  // OFF-NOT: 961
  static int subject(int x) {
    int first = x * 31 + 7;
    return first ^ (first * 31 + 7);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 30_000; i++) subject(i);
  }
}
