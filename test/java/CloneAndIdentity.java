import support.Trace;

/** Object's own methods in hot code: clone, hashCode and getClass, with and without overriding. */
public class CloneAndIdentity {
  static class Plain {
    long wide = 1L << 40;
    byte small = 3;
    int[] shared = {1};

    Plain copy() throws CloneNotSupportedException {
      return (Plain) clone();
    }
  }

  static class Copyable extends Plain implements Cloneable {}

  static final class Longer extends Copyable {
    double more = 2.5;

    @Override
    public int hashCode() {
      return (int) (more * 2);
    }
  }

  /** A copy has the fields of its original, but neither its lock nor its identity. */
  static void copy(Plain original) throws CloneNotSupportedException {
    synchronized (original) {
      Plain copy = original.copy();
      original.small++;
      Trace.add(copy.wide + copy.small + (copy instanceof Longer longer ? longer.more : 0));
      Trace.add(copy != original && copy.shared == original.shared && copy.getClass() == original.getClass());
      Trace.add(Thread.holdsLock(copy));
    }
  }

  /** Its subclass is loaded only once its copying has been compiled. */
  static class Alone implements Cloneable {
    int number;
    Object text;

    Alone copy() {
      try {
        return (Alone) clone();
      } catch (CloneNotSupportedException e) {
        throw new AssertionError(e);
      }
    }
  }

  static class Late extends Alone {
    long more = -7;

    static Alone make() {
      return new Late();
    }
  }

  static void copyBeforeAndAfterSubclass() {
    for (int i = 0; i < 6000; i++) {
      Alone original = i < 5000 || i % 2 == 0 ? new Alone() : Late.make();
      original.number = i;
      original.text = "text " + i;
      Alone copy = original.copy();
      original.number = 0;
      Trace.add(copy.number + copy.text.hashCode() + (i >= 5000 && copy instanceof Late late ? late.more : 0));
    }
  }

  static boolean hashIsIdentity(Object object) {
    return object.hashCode() == System.identityHashCode(object);
  }

  public static void main(String[] args) {
    Plain[] objects = {new Copyable(), new Longer(), new Plain()};
    int hash = objects[0].hashCode();
    for (int i = 0; i < 6000; i++) {
      Plain object = objects[i < 5000 ? 0 : i % 3];
      try {
        copy(object);
      } catch (CloneNotSupportedException e) {
        Trace.add(e);
      }
      Trace.add(hashIsIdentity(object) && hashIsIdentity(new int[0]));
    }
    copyBeforeAndAfterSubclass();
    Trace.print("clone");
    System.gc();
    System.out.println((hash == objects[0].hashCode()) + " " + System.identityHashCode(null));

    // Hash tables use the low bits, so those must vary.
    boolean[] buckets = new boolean[64];
    for (int i = 0; i < 4000; i++) buckets[new Object().hashCode() & 63] = true;
    int used = 0;
    for (boolean bucket : buckets) used += bucket ? 1 : 0;
    System.out.println(used + " buckets used");
  }
}
