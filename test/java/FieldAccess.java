import support.Edges;
import support.Trace;

/** Fields of each type, static, volatile, inherited and hidden: no store may touch a neighbour, or be missed. */
public class FieldAccess {
  static class Base {
    byte b;
    long l;
    boolean z;
    Object a;
    char c;
    int hidden = 1;
  }

  static class Derived extends Base {
    short s;
    double d;
    byte tail;
    float f;
    int hidden = 2;
    volatile long vl;
    volatile byte vb;
    volatile double vd;
    volatile Object va;
  }

  static class Early {
    Early() {
      Trace.add(peek());
    }

    int peek() {
      return -1;
    }
  }

  /** A final field is still zero while the superclass's constructor runs. */
  static final class Late extends Early {
    final int value;

    Late(int value) {
      this.value = value;
    }

    @Override
    int peek() {
      return value;
    }
  }

  static byte sb;
  static char sc;
  static short ss;
  static long sl;
  static float sf;
  static volatile int sv;

  static void store(Derived o, long v, int which) {
    switch (which) {
      case 0 -> o.b = sb = (byte) v;
      case 1 -> o.l = sl = v;
      case 2 -> o.z = v < 0;
      case 3 -> o.a = o.va = v < 0 ? null : o;
      case 4 -> o.c = sc = (char) v;
      case 5 -> o.s = ss = (short) v;
      case 6 -> o.d = o.vd = v;
      case 7 -> o.tail = o.vb = (byte) ~v;
      case 8 -> o.f = sf = v;
      case 9 -> o.hidden += sv += (int) v;
      default -> ((Base) o).hidden -= (int) (o.vl += v);
    }
  }

  static void load(Derived o) {
    Trace.add(o.b + 3 * o.l + (o.z ? 5 : 0) + (o.a == o.va ? 7 : 0) + 11 * o.c + 13 * o.s + 17 * o.tail + 19 * o.vb);
    Trace.add(o.hidden + 3L * ((Base) o).hidden + 5 * o.vl + sb + 7 * sc + 11 * ss + sl + sv);
    Trace.add(o.d + o.vd + o.f + sf);
  }

  static long aliased(Base p, Derived q) {
    p.l = 1;
    q.l = 2;
    long before = p.l;
    store(q, 40, 1);
    return before * 100 + p.l;
  }

  public static void main(String[] args) {
    Derived object = new Derived();
    for (int i = 0; i < 8000; i++) {
      try {
        store(i > 7000 && i % 7 == 0 ? null : object, Edges.LONGS[i % Edges.LONGS.length], i % 11);
        load(i > 7000 && i % 5 == 0 ? null : object);
      } catch (NullPointerException e) {
        Trace.add(e);
      }
    }
    Trace.print("fields");
    for (int i = 0; i < 6000; i++) Trace.add(aliased(i < 5000 ? new Base() : object, object));
    Trace.print("aliases");
    for (int i = 0; i < 5000; i++) Trace.add(new Late(i).peek());
    Trace.print("finals");
  }
}
