// flags: -Xmx48m
/** Threads allocate many times the heap while their data is reachable only from frames, arguments and loop cursors. */
public class LiveDuringCollection extends Thread {
  static final class Tree {
    final Tree left;
    final Tree right;
    final byte[] payload;

    Tree(int depth) {
      left = depth == 0 ? null : new Tree(depth - 1);
      payload = new byte[1 + depth * 24];
      payload[depth] = (byte) depth;
      right = depth == 0 ? null : new Tree(depth - 1);
    }

    long check(int depth) {
      return payload[depth] + payload.length + (left == null ? 0 : left.check(depth - 1) + 3 * right.check(depth - 1));
    }
  }

  static volatile Object sink;
  long result;

  static long[] filled(int length) {
    long[] values = new long[length];
    for (int i = 0; i < length; i++) {
      if (values[i] != 0) throw new AssertionError("a new array is not zeroed");
      values[i] = ~i;
    }
    return values;
  }

  /** An optimised loop may hold only a pointer into the array. */
  static long walk(long[] values) {
    long sum = 0;
    for (long value : values) {
      sink = new long[100];
      sum = sum * 31 + value;
    }
    return sum;
  }

  static long spilled(Tree a, Tree b, Tree c, Tree d, Tree e, Tree f, Tree g, Tree h, long walked) {
    sink = new byte[100_000];
    return walked + a.check(2) + b.check(2) + c.check(2) + d.check(2)
        + e.check(2) + f.check(2) + g.check(2) + h.check(2);
  }

  @Override
  public void run() {
    Tree old = new Tree(10);
    Tree[] recent = new Tree[16];
    for (int i = 0; i < 300; i++) {
      if (recent[i % 16] != null) result += recent[i % 16].check(6);
      recent[i % 16] = new Tree(6);
      result += spilled(new Tree(2), new Tree(2), new Tree(2), new Tree(2), new Tree(2), new Tree(2), new Tree(2),
          new Tree(2), walk(filled(i)));
    }
    result += old.check(10);
  }

  public static void main(String[] args) throws InterruptedException {
    LiveDuringCollection[] threads = new LiveDuringCollection[3];
    for (int i = 0; i < threads.length; i++) (threads[i] = new LiveDuringCollection()).start();
    for (LiveDuringCollection thread : threads) {
      thread.join();
      System.out.println(thread.result);
    }
  }
}
