import java.util.concurrent.atomic.AtomicInteger;

/** JLS 12.6.1: an object is finalized only if Object's constructor has run on it, or it is a clone. */
@SuppressWarnings("deprecation")
public class UnconstructedObjects {
  static final AtomicInteger WHOLE = new AtomicInteger();
  static final AtomicInteger UNCONSTRUCTED = new AtomicInteger();

  static class Base implements Cloneable {
    boolean isWhole;

    Base(int size) {
      this(checked(size) >= 0);
    }

    Base(boolean isWhole) {
      this.isWhole = isWhole;
    }

    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }

  static final class Resource extends Base {
    Resource(int size) {
      super(size);
    }

    @Override
    protected void finalize() {
      (isWhole ? WHOLE : UNCONSTRUCTED).incrementAndGet();
    }
  }

  static int checked(int size) {
    if (size < 0) throw new IllegalArgumentException();
    return size;
  }

  static void make(int n) throws CloneNotSupportedException {
    try {
      new Base(n);
      new Resource(n % 2 == 0 ? n : -1).copy();
    } catch (IllegalArgumentException e) {
      return;
    }
  }

  public static void main(String[] args) throws CloneNotSupportedException, InterruptedException {
    for (int n = 0; n < 2000; n++) make(n);
    // A stale word on a stack may keep a few.
    for (System.gc(); WHOLE.get() < 1980; Thread.sleep(10)) System.runFinalization();
    System.out.println((WHOLE.get() <= 2000) + " " + UNCONSTRUCTED);
  }
}
