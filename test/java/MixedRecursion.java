// flags: -XX:SharkCompileOnly=MixedRecursion::up -XX:-Inline
/** The default stack holds a recursion between compiled code and the interpreter, which takes the most of it. */
public class MixedRecursion {
  static int up(int n, int value) {
    if (n == 0) return value;
    return down(n - 1, value * 3) + n;
  }

  static int down(int n, int value) {
    return n == 0 ? value : up(n - 1, value - 7) ^ n;
  }

  static void descend() {
    int sum = 0;
    for (int depth = 0; depth <= 3000; depth += 50) sum += up(depth, 1);
    System.out.println(sum);
  }

  public static void main(String[] args) throws InterruptedException {
    descend();
    Thread other = new Thread(MixedRecursion::descend);
    other.start();
    other.join();
  }
}
