// flags: -Xmx16m
import java.util.Vector;

/** What filled the heap, and was dropped, makes room for the frame that dropped it, whatever that does next. */
public class DroppedAfterExhaustion {
  record Link(Link next, long payload) {}

  public static void main(String[] args) throws InterruptedException {
    for (int next = 0; next < 3; next++) {
      Vector<int[]> hoard = new Vector<>();
      try {
        while (true) {
          System.gc();
          hoard.addElement(new int[1 << 16]);
          Thread.sleep(1);
        }
      } catch (OutOfMemoryError e) {
        hoard = null;
      }
      if (next == 0) {
        System.out.println("A call site is linked in round " + next + " of " + (args.length + 3));
      } else if (next == 1) {
        System.out.println(new int[1 << 20].length);
      } else {
        Link chain = null;
        for (int i = 0; i < 100_000; i++) chain = new Link(chain, i);
        System.out.println(chain.payload());
      }
    }
  }
}
