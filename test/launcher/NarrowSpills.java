import java.lang.ref.WeakReference;

/** A byte that is spilled beside the rest of a stale reference does not keep that reference's object alive. */
public class NarrowSpills {
  static WeakReference<Object> watched;
  static final Object[] COPIES = new Object[16];

  static boolean isGone(boolean collect) {
    if (collect) System.gc();
    return watched.refersTo(null);
  }

  // Leaves the stack below its caller full of references.
  static void subjectFills(Object[] all) {
    Object a = all[0];
    Object b = all[1];
    Object c = all[2];
    Object d = all[3];
    Object e = all[4];
    Object f = all[5];
    Object g = all[6];
    Object h = all[7];
    Object i = all[8];
    Object j = all[9];
    Object k = all[10];
    Object l = all[11];
    Object m = all[12];
    Object n = all[13];
    Object o = all[14];
    Object p = all[15];
    isGone(false);
    all[15] = a;
    all[14] = b;
    all[13] = c;
    all[12] = d;
    all[11] = e;
    all[10] = f;
    all[9] = g;
    all[8] = h;
    all[7] = i;
    all[6] = j;
    all[5] = k;
    all[4] = l;
    all[3] = m;
    all[2] = n;
    all[1] = o;
    all[0] = p;
  }

  static boolean subject4(byte[] bytes, boolean collect) {
    byte a = bytes[0];
    byte b = bytes[1];
    byte c = bytes[2];
    byte d = bytes[3];
    boolean gone = isGone(collect);
    bytes[0] = a;
    bytes[2] = b;
    bytes[4] = c;
    bytes[6] = d;
    return gone;
  }

  static boolean subject5(byte[] bytes, boolean collect) {
    byte a = bytes[0];
    byte b = bytes[1];
    byte c = bytes[2];
    byte d = bytes[3];
    byte e = bytes[4];
    boolean gone = isGone(collect);
    bytes[0] = a;
    bytes[2] = b;
    bytes[4] = c;
    bytes[6] = d;
    bytes[8] = e;
    return gone;
  }

  static boolean subject6(byte[] bytes, boolean collect) {
    byte a = bytes[0];
    byte b = bytes[1];
    byte c = bytes[2];
    byte d = bytes[3];
    byte e = bytes[4];
    byte f = bytes[5];
    boolean gone = isGone(collect);
    bytes[0] = a;
    bytes[2] = b;
    bytes[4] = c;
    bytes[6] = d;
    bytes[8] = e;
    bytes[10] = f;
    return gone;
  }

  static boolean subjectCalls(int count, byte[] bytes, boolean collect) {
    subjectFills(COPIES);
    for (int i = 0; i < COPIES.length; i++) COPIES[i] = null;
    return count == 4 ? subject4(bytes, collect) : count == 5 ? subject5(bytes, collect) : subject6(bytes, collect);
  }

  static void watchNewObject() {
    watched = new WeakReference<>(COPIES[0] = new Object());
    java.util.Arrays.fill(COPIES, COPIES[0]);
  }

  public static void main(String[] args) {
    for (int round = 0; round < 3003; round++) {
      watchNewObject();
      boolean gone = subjectCalls(4 + round % 3, new byte[16], round >= 3000);
      if (round >= 3000) System.out.println(gone);
    }
  }
}
