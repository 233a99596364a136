import support.Trace;

/** One thread's monitors: recursion, release by exception, and locks that a compiler may elide but must restore. */
public class HeldMonitors {
  int count;

  synchronized int nest(int depth, int divisor) {
    count++;
    return depth == 0 ? 100 / divisor : nest(depth - 1, divisor) + (Thread.holdsLock(this) ? 1 : 0);
  }

  static synchronized int onTheClass(int divisor) {
    return (Thread.holdsLock(HeldMonitors.class) ? 7 : 0) / divisor;
  }

  static int blocks(Object outer, Object inner, int exit) {
    for (int i = 0; i < 3; i++) {
      synchronized (outer) {
        synchronized (inner) {
          if (exit == 1) continue;
          if (exit == 2) break;
          if (exit == 3) return i;
          if (exit == 4) throw new IllegalStateException("inside");
        }
        Trace.add(Thread.holdsLock(inner));
      }
    }
    return -1;
  }

  static HeldMonitors leaked;

  /** The lock's object does not escape until the rare branch, when it must turn out to be locked twice. */
  static int elided(int i, boolean rare) {
    HeldMonitors local = new HeldMonitors();
    synchronized (local) {
      synchronized (local) {
        local.count = i;
        if (rare) {
          leaked = local;
          local.notifyAll();
        }
      }
      if (rare) Trace.add(Thread.holdsLock(leaked));
    }
    return local.nest(0, 1) + local.count;
  }

  /** Waiting gives up every level of a recursive lock, and takes them all back. */
  static void waitNested(Object lock, int depth) throws InterruptedException {
    synchronized (lock) {
      int hash = lock.hashCode();
      if (depth == 0) lock.wait(1);
      else waitNested(lock, depth - 1);
      Trace.add(Thread.holdsLock(lock) && hash == System.identityHashCode(lock));
    }
  }

  public static void main(String[] args) throws InterruptedException {
    HeldMonitors object = new HeldMonitors();
    Object other = new int[0];
    for (int i = 0; i < 6000; i++) {
      boolean late = i > 5000;
      try {
        Trace.add(object.nest(i == 5500 ? 1100 : i % 4, late ? i % 3 : 1));
        Trace.add(onTheClass(late ? i % 5 : 1));
        Trace.add(blocks(object, !late ? other : i % 7 == 0 ? null : object, late ? i / 7 % 5 : 0));
      } catch (RuntimeException e) {
        Trace.add(e);
      }
      Trace.add(Thread.holdsLock(object) || Thread.holdsLock(other) || Thread.holdsLock(HeldMonitors.class));
    }
    Trace.print("balance");
    for (int i = 0; i < 8000; i++) Trace.add(elided(i, i > 6000 && i % 100 == 0));
    Trace.add(Thread.holdsLock(leaked));
    Trace.print("elision");
    waitNested(other, 300);
    Trace.add(Thread.holdsLock(other));
    Trace.print("wait");
    for (int misuse = 0; misuse < 4; misuse++) {
      try {
        if (misuse == 0) other.notify();
        else if (misuse == 1) other.notifyAll();
        else if (misuse == 2) other.wait();
        else synchronized (other) {
          other.wait(-1);
        }
      } catch (RuntimeException e) {
        System.out.println(e);
      }
    }
  }
}
