/** Calls one method so many times. That calls another, which is worth inlining only by its profile. */
public class Drafted {
  static int callee(CharSequence text, int x) {
    int sum = 0;
    if (x % 3 == 0) sum += text.length() * x + (x >> 2);
    if (x % 5 == 0) sum ^= text.charAt(0) * x + (x >> 3);
    if (x % 7 == 0) sum -= text.charAt(1) * x + (x >> 4);
    return sum;
  }

  static int caller(int x) {
    return x < 20 ? 1 : callee("text", x);
  }

  public static void main(String[] args) {
    int sum = 0;
    for (int i = 0, calls = Integer.getInteger("calls"); i < calls; i++) sum += caller(i);
    System.out.println(sum);
  }
}
