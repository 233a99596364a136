// flags: -Xmx16m
import java.util.Vector;

/** What filled the heap, and was dropped, makes room for the frame that dropped it, whatever that does next. */
public class DroppedAfterExhaustion {
  record Link(Link next, long payload) {}

  static final class Table {
    static final int[] ROWS = new int[1 << 16];
  }

  public static void main(String[] args) {
    for (int next = 0; next < 6; next++) {
      Vector<int[]> hoard = new Vector<>(333);
      try {
        // The small ones leave no room for what follows.
        while (true) {
          System.gc();
          hoard.addElement(new int[hoard.size() < 55 ? 1 << 16 : 1 << 12]);
          Thread.yield();
        }
      } catch (OutOfMemoryError e) {
        hoard = null;
      }
      if (next == 0) {
        System.out.println("A call site is linked in round " + next + " of " + (args.length + 3));
      } else if (next == 1) {
        System.out.println(new int[1 << 20].length);
      } else if (next == 2) {
        Link chain = null;
        for (int i = 0; i < 100_000; i++) chain = new Link(chain, i);
        System.out.println(chain.payload());
      } else if (next == 3) {
        System.out.println(new int[1 << 10][1 << 10].length);
      } else if (next == 4) {
        System.out.println(Table.ROWS.length);
      } else {
        System.out.println(java.util.BitSet.class);
      }
    }
  }
}
