/** Fills the heap with a list. */
public class Filled {
  static Filled last;

  final Filled next = last;
  final long mark = 0x0102030405060708L + (next == null ? 0 : 1);
  final int[] contents = {0x0a0b0c0d, 2, 3};

  public static void main(String[] args) {
    try {
      while (true) last = new Filled();
    } catch (OutOfMemoryError e) {
      last = null;
      System.out.println("went on");
    }
  }
}
