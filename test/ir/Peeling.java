// off: -XX:-LoopPeeling
public class Peeling {
  int step = 1;

  // The first version moves the test of null out of the loop, where it fails. The next makes it in the first
  // round alone.
  // CHECK: graph Peeling::subject
  // CHECK: graph Peeling::subject
  // CHECK: failure=null
  // CHECK: Phi
  // CHECK-NOT: failure=null
  // OFF: graph Peeling::subject
  // OFF: graph Peeling::subject
  // OFF-NOT: failure=null
  // OFF: Phi
  // OFF: failure=null
  static int subject(Peeling steps, int rounds) {
    int sum = 0;
    for (int i = 0; i < rounds; i++) sum += steps.step * i;
    return sum;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subject(new Peeling(), 5);
    for (int i = 0; i < 3000; i++) subject(i % 2 == 0 ? null : new Peeling(), i % 2 * 5);
  }
}
