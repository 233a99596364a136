/** Usage: LiveHeap MEGABYTES SECONDS. Replaces trees in a live heap of that size, and reports the longest stall. */
public class LiveHeap {
  static final int DEPTH = 9;
  static final int TREES_PER_MEGABYTE = 64;
  static final int GARBAGE_PER_SURVIVOR = 8;

  /** 16 bytes with Thresher's compressed references. */
  record Node(Node left, Node right) {
    static Node tree(int depth) {
      return depth == 0 ? new Node(null, null) : new Node(tree(depth - 1), tree(depth - 1));
    }
  }

  static Node garbage;

  public static void main(String[] args) {
    Node[] live = new Node[Integer.parseInt(args[0]) * TREES_PER_MEGABYTE];
    for (int i = 0; i < live.length; i++) live[i] = Node.tree(DEPTH);

    long last = System.nanoTime();
    long end = last + Integer.parseInt(args[1]) * 1_000_000_000L;
    long longest = 0;
    int replaced = 0;
    while (last < end) {
      for (int i = 0; i < GARBAGE_PER_SURVIVOR; i++) garbage = Node.tree(DEPTH);
      live[replaced++ % live.length] = garbage;
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
    System.out.printf("%s MB live, %d MB replaced: the longest stall is %.1f ms%n", args[0],
        replaced / TREES_PER_MEGABYTE, longest / 1e6);
  }
}
