// flags: -Xmx64m
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Random;
import java.util.concurrent.Semaphore;
import support.Trace;

/** Young objects that only other objects hold are moved. All that knows of one must still find it. */
public class MovedObjects {
  static final int COUNT = 300;
  static Object garbage;

  static native void remember(int index, Object weakly, Object tagged);

  static native boolean recalls(int index, Object weakly, Object tagged);

  static native int sumOfChars(String text);

  /** Enough for a young collection, of which little survives. */
  static void churn() {
    for (int i = 0; i < 3000; i++) garbage = new byte[4000];
  }

  static final class Node {
    final int id;
    final long[] payload;
    final Node[] edges;
    final int[] edgeIds;

    Node(int id) {
      this.id = id;
      payload = new long[id % 70];
      for (int i = 0; i < payload.length; i++) payload[i] = 31L * id + i;
      edges = new Node[1 + id % 3];
      edgeIds = new int[edges.length];
    }

    boolean isIntact() {
      for (int i = 0; i < edges.length; i++) {
        if (edges[i] != null && edges[i].id != edgeIds[i]) return false;
      }
      return payload.length == 0 || payload[payload.length - 1] == 31L * id + payload.length - 1;
    }
  }

  /** Old and young nodes share their targets, and die at random, which leaves gaps of all sizes to be filled. */
  static void graph() {
    Random random = new Random(1);
    Node[] nodes = new Node[8000];
    for (int round = 0, id = 0; round < 6; round++) {
      for (int i = 0; i < nodes.length / 2; i++) {
        Node made = nodes[random.nextInt(nodes.length)] = new Node(++id);
        for (int edge = 0; edge < 2; edge++) {
          Node from = nodes[random.nextInt(nodes.length)];
          if (from == null) continue;
          int which = random.nextInt(from.edges.length);
          from.edges[which] = made;
          from.edgeIds[which] = made.id;
        }
      }
      churn();
      if (round % 2 == 1) System.gc();
      int same = 0;
      for (int i = 0; i < nodes.length; i++) {
        Node node = nodes[i];
        Trace.add(node == null || node.isIntact());
        if (node != null && node.edges[0] != null && node.edges[0] == node.edges[node.edges.length - 1]) same++;
      }
      Trace.add(same);
    }
    Trace.print("graph");
  }

  static final class Known {
    final Object referent = new int[3];
    final WeakReference<Object> weak = new WeakReference<>(referent);
    final SoftReference<Object> soft = new SoftReference<>(referent);
    final PhantomReference<Object> phantom = new PhantomReference<>(referent, new ReferenceQueue<>());
    final Object hashed = new Object();
    final int hash = hashed.hashCode();
    final Object weakly = new int[1];
    final Object tagged = new int[2];
    final String interned;
    final String sharesItsBytes;

    Known(int index) {
      interned = ("interned " + index).intern();
      sharesItsBytes = new String(("dropped " + index).intern());
      remember(index, weakly, tagged);
    }
  }

  static void known() {
    Known[] all = new Known[COUNT];
    for (int i = 0; i < COUNT; i++) all[i] = new Known(i);
    churn();
    for (int i = 0; i < COUNT; i++) {
      Known each = all[i];
      Trace.add(each.weak.get() == each.referent && each.soft.get() == each.referent);
      Trace.add(each.phantom.refersTo(each.referent));
      Trace.add(each.hashed.hashCode() == each.hash);
      Trace.add(("interned " + i).intern() == each.interned);
      Trace.add(each.sharesItsBytes.intern());
      Trace.add(recalls(i, each.weakly, each.tagged));
      Trace.add(sumOfChars(each.interned));
    }
    Trace.print("known");
  }

  static final Semaphore finalized = new Semaphore(0);
  static final Object[] shared = new Object[COUNT];
  static final boolean[] sawShared = new boolean[COUNT];

  /** It is traced last, when what it shares with the living has already moved. */
  static final class Finalized {
    final int index;
    final Object load = new int[5];

    Finalized(int index) {
      this.index = index;
      shared[index] = load;
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      sawShared[index] = shared[index] == load;
      finalized.release();
    }
  }

  static void finalizers() throws InterruptedException {
    Thread maker = new Thread() {
      @Override
      public void run() {
        for (int i = 0; i < COUNT; i++) new Finalized(i);
      }
    };
    maker.start();
    maker.join();
    churn();
    System.gc();
    finalized.acquire(COUNT / 2);
    int right = 0;
    for (boolean each : sawShared) right += each ? 1 : 0;
    System.out.println("finalizers " + (right >= COUNT / 2));
  }

  public static void main(String[] args) throws InterruptedException {
    System.loadLibrary("MovedObjects");
    churn();
    known();
    finalizers();
    graph();
  }
}
