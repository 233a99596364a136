import support.Trace;

/** An invariant load stays behind the casts that make it safe, even where each arm of a branch has its own. */
public class CastsInLoops {
  static class Node {
    Node next;
    int value;
  }

  /** Where a Node has a reference, this has bits that are no address. */
  static class Other {
    long bits = 0x4141414141414140L;
    long more = bits;
  }

  static int sumFields(Object object, int[] kinds) {
    int sum = 0;
    for (int kind : kinds) {
      Node node;
      if (kind == 0) {
        node = (Node) object;
        sum++;
      } else {
        node = (Node) object;
        sum--;
      }
      sum += node.next.value;
    }
    return sum;
  }

  static int sumElements(Object object, int[] kinds) {
    int sum = 0;
    for (int kind : kinds) {
      int[][] rows;
      if (kind == 0) {
        rows = (int[][]) object;
        sum++;
      } else {
        rows = (int[][]) object;
        sum--;
      }
      sum += rows[0].length;
    }
    return sum;
  }

  static void run(String section, Object tame, Object wrong, java.util.function.ToIntBiFunction<Object, int[]> loop) {
    int[] kinds = {0, 1, 1, 0};
    for (int i = 0; i < 3000; i++) Trace.add(loop.applyAsInt(tame, kinds));
    for (Object object : new Object[] {wrong, null}) {
      for (int[] rounds : new int[][] {{}, kinds}) {
        try {
          Trace.add(loop.applyAsInt(object, rounds));
        } catch (ClassCastException | NullPointerException e) {
          Trace.add(e);
        }
      }
    }
    Trace.print(section);
  }

  /** The store's test of the element must stay behind the test that this is an array. */
  static int fill(Object target, Object value, int count) {
    if (target == null) return -1;
    int i = 0;
    for (; i < count && target instanceof Object[]; i++) ((Object[]) target)[i] = value;
    return i;
  }

  public static void main(String[] args) {
    Object[] targets = {new String[20], new CharSequence[20], "no array", new Comparable<?>[20]};
    for (int i = 0; i < 4000; i++) Trace.add(fill(targets[i % 4], "value", 20));
    Trace.print("stores");
    Node node = new Node();
    node.next = new Node();
    node.next.value = 3;
    run("fields", node, new Other(), CastsInLoops::sumFields);
    run("elements", new int[2][5], new long[] {new Other().bits}, CastsInLoops::sumElements);
  }
}
