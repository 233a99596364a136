/** A class initialiser whose loop is optimised while the class's own static fields still need a test. */
public class HotInitializer {
  record Link(int number, Link next) {}

  static class Table {
    static Link first;
    static long sum;

    static {
      for (int i = 0; i < 60_000; i++) {
        first = new Link(i, i % 100 == 0 ? null : first);
        sum += first.number();
      }
    }
  }

  public static void main(String[] args) {
    long sum = Table.sum;
    for (Link link = Table.first; link != null; link = link.next()) sum += link.number();
    System.out.println(sum);
  }
}
