import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import support.Trace;

/** The interpreter calls getters and empty methods without a frame, once they have run a few times. */
public class Getters {
  interface Source {
    Object object();

    default void idle() {}
  }

  static class Fields implements Source {
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    Object o;
    volatile int v;

    Fields(int seed) {
      z = seed % 2 == 0;
      b = (byte) seed;
      c = (char) seed;
      s = (short) seed;
      i = v = seed;
      j = seed * 0x1_0000_0001L;
      f = seed / 4f;
      d = seed / 8.0;
      o = "o" + seed;
    }

    boolean z() { return z; }
    byte b() { return b; }
    char c() { return c; }
    short s() { return s; }
    int i() { return i; }
    long j() { return j; }
    float f() { return f; }
    double d() { return d; }
    int v() { return v; }
    int widened() { return b; }
    synchronized int locked() { return i; }
    @Override public Object object() { return o; }

    static int of(Fields fields) { return fields.i; }
  }

  static class Other extends Fields {
    Other(int seed) {
      super(seed);
    }

    @Override int i() { return v; }
    @Override public void idle() { i++; }
  }

  public static void main(String[] args) throws Throwable {
    MethodHandle getter = MethodHandles.lookup().findVirtual(Fields.class, "j", MethodType.methodType(long.class));
    for (int round = -40; round < 40; round++) {
      Fields fields = round % 7 == 0 ? new Other(round * 1009) : new Fields(round * 1009);
      Source source = fields;
      source.idle();
      Trace.add(fields.z() + " " + fields.b() + " " + (int) fields.c() + " " + fields.s() + " " + fields.i());
      Trace.add(fields.j() + " " + fields.f() + " " + fields.d() + " " + fields.v() + " " + source.object());
      Trace.add(fields.widened() + " " + fields.locked() + " " + Fields.of(fields) + " "
          + (long) getter.invokeExact(fields));
    }
    Trace.print("values");
    try {
      Fields.of(null);
    } catch (NullPointerException e) {
      System.out.println(e.getStackTrace()[0].getMethodName());
    }
  }
}
