/** Spends its time two calls deep, in a method that calls nothing, and then breaks what the compiler assumed. */
public class Busy {
  static int inner(int state, int rounds) {
    for (int i = 0; i < rounds; i++) state = (state ^ state >>> 7) * 31 + i;
    return state;
  }

  static int outer(int state, int rounds) {
    return inner(state, rounds) + 1;
  }

  static int guess(int value) {
    return value < 0 ? Integer.reverse(value) : value;
  }

  public static void main(String[] args) {
    int state = 0;
    for (int i = 0; i < 20_000; i++) state += outer(state, 10) + guess(i);
    for (int i = Integer.parseInt(args[0]); i > 0; i--) state = outer(state, 20_000);
    System.out.println(state + guess(-2));
  }
}
