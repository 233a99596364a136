/** Trees that die young beside some that live longer, and small objects that never escape. */
public class Allocation extends Benchmark {
  record Tree(Tree left, Tree right, int value) {
    static Tree of(int depth, int value) {
      return depth == 0 ? null : new Tree(of(depth - 1, 2 * value), of(depth - 1, 2 * value + 1), value);
    }

    long sum() {
      return left == null ? value : value + left.sum() - right.sum();
    }
  }

  record Pair(long first, long second) {
    Pair step() {
      return new Pair(second, first + second);
    }
  }

  private final Tree[] survivors = new Tree[128];
  private int oldest;

  @Override
  long run() {
    long checksum = 0;
    for (int i = 0; i < 300; i++) {
      Tree tree = Tree.of(10, i);
      if (i % 16 == 0) survivors[oldest++ % survivors.length] = tree;
      checksum += tree.sum();
    }
    for (int i = 0; i < 50_000; i++) checksum = new Pair(checksum, i).step().step().second();
    return checksum;
  }
}
