// flags: -Xmx16m -Xbatch -XX:CompileThreshold=100
// flags: -XX:-TieredCompilation -XX:SharkCompileOnly=FullHeapHandlers::subject*
/**
 * Compiled code takes a new path while the heap is full, and holds objects that it never allocated. Whether or not
 * OutOfMemoryError comes, every finally block runs and every monitor is released.
 */
public class FullHeapHandlers {
  static final class Wide {
    long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19;
    long b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15, b16, b17, b18, b19;
    long c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15, c16, c17, c18, c19;
  }

  static final class Four {
    final Wide a = new Wide(), b = new Wide(), c = new Wide(), d = new Wide();
  }

  static final class Many {
    final Four a = new Four(), b = new Four(), c = new Four(), d = new Four();
    final int[] ints = new int[8];
  }

  static final int HOT = 4000;
  static final Object LOCK = new Object();
  static final Wide[] FILLING = new Wide[1 << 16];
  static int filled;
  static int open;
  static long sum;

  /** Takes cells of the size that the subjects need, until that has failed so many times. */
  static void fill(int failures) {
    while (failures > 0) {
      try {
        FILLING[filled] = new Wide();
        filled++;
      } catch (OutOfMemoryError e) {
        failures--;
      }
    }
  }

  static void subjectAlone(int i, boolean rare) {
    Many a = new Many(), b = new Many(), c = new Many(), d = new Many();
    a.ints[1] = i;
    synchronized (LOCK) {
      open++;
      try {
        if (rare) sum--;
        sum += a.ints[1] + b.ints[2] + c.ints[3] + d.ints[4];
      } finally {
        open--;
      }
    }
  }

  static synchronized void subjectInlining(int i, boolean rare) {
    Many a = new Many(), b = new Many(), c = new Many(), d = new Many();
    a.ints[1] = i;
    open++;
    try {
      synchronized (b) {
        inlined(rare);
      }
      sum += a.ints[1] + b.ints[2] + c.ints[3] + d.ints[4];
    } finally {
      open--;
    }
  }

  static void inlined(boolean rare) {
    synchronized (LOCK) {
      open++;
      try {
        if (rare) sum--;
      } finally {
        open--;
      }
    }
  }

  /** It is called once, and fills the heap in its last round. */
  static synchronized void subjectLooping() {
    synchronized (LOCK) {
      open++;
      try {
        for (int i = 0; i <= HOT; i++) {
          Many a = new Many(), b = new Many(), c = new Many(), d = new Many();
          a.ints[1] = i;
          fill(i / HOT * 3);
          if (i == HOT) sum--;
          sum += a.ints[1] + b.ints[2] + c.ints[3] + d.ints[4];
        }
      } finally {
        open--;
      }
    }
  }

  public static void main(String[] args) {
    for (int i = 0; i < HOT; i++) {
      subjectAlone(i, false);
      subjectInlining(i, false);
    }
    for (int subject = 0; subject < 3; subject++) {
      try {
        if (subject < 2) fill(3);
        if (subject == 0) subjectAlone(0, true);
        if (subject == 1) subjectInlining(0, true);
        if (subject == 2) subjectLooping();
      } catch (OutOfMemoryError e) {
        sum = 0;
      }
      while (filled > 0) FILLING[--filled] = null;
      System.out.println(open + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(FullHeapHandlers.class));
    }
  }
}
