import support.Trace;

/** What compiled code left out must be there when a path that never ran is taken: boxes, arrays and nested locks. */
public class RebuiltValues {
  static final int TAME = 3000;

  static Object kept;

  static final class Small {
    int value = 5;
  }

  static final class Large {
    long a;
    long b;
    double c;
  }

  static final class Holder {
    Object held;
  }

  static long boxes(int x, boolean leak) {
    Integer small = x;
    Long wide = (long) x << (x & 1) * 32;
    Character letter = (char) x;
    Short half = (short) x;
    if (leak) {
      Trace.add(small == Integer.valueOf(x));
      Trace.add(wide == Long.valueOf(wide));
      Trace.add(letter == Character.valueOf((char) x));
      Trace.add(half == Short.valueOf((short) x));
    }
    return small + wide + letter + half;
  }

  static Object[] escapingBoxes(int x) {
    return new Object[] {x, (long) x, (char) x, (short) x};
  }

  static int arrays(int x, boolean leak) {
    byte[] bytes = {(byte) x, 2, (byte) (x >> 1)};
    Object[] objects = {bytes, x};
    if (leak) kept = objects;
    return bytes[0] + bytes[2] + objects.length;
  }

  synchronized int inner(boolean leak) {
    if (leak) Trace.add(Thread.holdsLock(this));
    return 1;
  }

  synchronized int outer(boolean leak) {
    int result = inner(leak);
    if (leak) Trace.add(Thread.holdsLock(this));
    return result;
  }

  static int privateLocks(boolean leak) {
    return new RebuiltValues().outer(leak);
  }

  static double read(Holder holder, boolean cast) {
    Thread.onSpinWait();
    return cast ? ((Large) holder.held).c : 0;
  }

  /** The cast can only fail here, and the field behind it lies outside the object. */
  static double wrongClass(boolean cast, boolean leak) {
    Holder holder = new Holder();
    holder.held = new Small();
    for (int i = 0; i < 2; i++) {
      if (leak) kept = holder.held;
    }
    return read(holder, cast);
  }

  public static void main(String[] args) {
    RebuiltValues shared = new RebuiltValues();
    Holder large = new Holder();
    large.held = new Large();
    int[] edges = {127, 128, -128, -129, 0, 1, 65536, 40000};
    for (int n = 0; n < TAME + edges.length; n++) {
      boolean leak = n >= TAME;
      int x = leak ? edges[n - TAME] : n % 400 - 200;
      Trace.add(boxes(x, leak));
      Object[] first = escapingBoxes(x);
      Object[] second = escapingBoxes(x);
      for (int i = 0; i < first.length; i++) Trace.add(first[i].hashCode() * 2 + (first[i] == second[i] ? 1 : 0));
      Trace.add(arrays(x, leak));
      if (leak) Trace.add(((byte[]) ((Object[]) kept)[0])[2] + (Integer) ((Object[]) kept)[1]);
      Trace.add(shared.outer(leak) + privateLocks(leak));
      Trace.add(Thread.holdsLock(shared));
      Trace.add(read(large, true) + wrongClass(false, leak));
      if (leak) Trace.add(((Small) kept).value);
      if (n == TAME - 1) Trace.print("tame");
    }
    Trace.print("leaked");
  }
}
