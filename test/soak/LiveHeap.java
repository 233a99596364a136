import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Usage: LiveHeap MEGABYTES COLLECTIONS. Replaces trees in a live heap of that size, and reports the pauses. */
public class LiveHeap {
  static final int DEPTH = 14;
  static final int GARBAGE_PER_SURVIVOR = 20;

  /** 32 bytes on a 64-bit Thresher, so that a tree takes a megabyte. */
  record Node(Node left, Node right) {
    static Node tree(int depth) {
      return depth == 0 ? new Node(null, null) : new Node(tree(depth - 1), tree(depth - 1));
    }
  }

  static final GarbageCollectorMXBean COLLECTOR = ManagementFactory.getGarbageCollectorMXBeans().get(0);

  static Node garbage;
  static int oldest;

  static void runFor(long collections, Node[] live) {
    for (long end = COLLECTOR.getCollectionCount() + collections; COLLECTOR.getCollectionCount() < end; ) {
      for (int i = 0; i < GARBAGE_PER_SURVIVOR; i++) garbage = Node.tree(DEPTH);
      live[oldest++ % live.length] = garbage;
    }
  }

  public static void main(String[] args) {
    Node[] live = new Node[Integer.parseInt(args[0])];
    int collections = Integer.parseInt(args[1]);
    for (int i = 0; i < live.length; i++) live[i] = Node.tree(DEPTH);
    runFor(2, live);

    long pausedBefore = COLLECTOR.getCollectionTime();
    long start = System.nanoTime();
    runFor(collections, live);
    double paused = COLLECTOR.getCollectionTime() - pausedBefore;
    System.out.printf("%d MB live: pauses of %.0f ms, %.0f%% of the time%n", live.length, paused / collections,
        100 * paused / ((System.nanoTime() - start) / 1e6));
  }
}
