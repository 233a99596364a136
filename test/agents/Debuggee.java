/** What Debugger works on. Its methods are hot before `ready` is called. */
public class Debuggee {
  static int watched;
  static long total;

  static String label() {
    return "label-1";
  }

  static int twice(int number) {
    return 2 * number;
  }

  static int inner(int value) {
    int doubled = twice(value);
    if (value == -1) watched = doubled;
    if (value == -2) throw new IllegalStateException("thrown");
    return doubled + 1;
  }

  static long outer(int value, String text) {
    long wide = value * 1000L;
    double real = value / 2.0;
    int result = inner(value);
    return wide + result + text.length() + (long) real;
  }

  static void ready() {}

  public static void main(String[] args) {
    for (int i = 0; i < 30_000; i++) total += outer(i, label());
    ready();
    for (int i = 0; i < 5; i++) System.out.println(outer(i, label()) + " " + label());
    System.out.println(outer(-1, ""));
    try {
      outer(-2, "");
    } catch (IllegalStateException e) {
      System.out.println(e.getMessage());
    }
  }
}
