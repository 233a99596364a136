/** StackOverflowError can be caught again and again, runs every `finally`, and leaves no monitor held. */
public class DeepRecursion {
  static final Object LOCK = new Object();
  static int open;

  static long plain(long a, double b) {
    return plain(a + 1, b * 2) + plain(a - 1, b);
  }

  static void counted() {
    open++;
    try {
      counted();
    } finally {
      open--;
    }
  }

  static synchronized void locked() {
    synchronized (LOCK) {
      locked();
    }
  }

  static int sum(int n) {
    return n == 0 ? 0 : n + sum(n - 1);
  }

  /** Reflection's generated code resolves its handlers' classes through a loader, with no stack left. */
  static void reflective() throws Throwable {
    try {
      DeepRecursion.class.getDeclaredMethod("reflective").invoke(null);
    } catch (java.lang.reflect.InvocationTargetException e) {
      throw e.getCause();
    }
  }

  static final class Overflows extends Thread {
    Overflows(long stackSize) {
      super(null, null, "overflows", stackSize);
    }

    @Override
    public void run() {
      for (int i = 0; i < 12; i++) {
        try {
          if (i % 3 == 0) plain(0, 1);
          else if (i % 3 == 1) counted();
          else locked();
        } catch (StackOverflowError e) {
          boolean held = Thread.holdsLock(LOCK) || Thread.holdsLock(DeepRecursion.class);
          System.out.println(e.getStackTrace()[5].getMethodName() + " " + open + " " + held + " " + sum(500));
        }
      }
    }
  }

  public static void main(String[] args) throws Throwable {
    new Overflows(0).run();
    Thread small = new Overflows(256 << 10);
    small.start();
    small.join();
    System.out.println(sum(5000));
    new java.lang.reflect.InvocationTargetException(null).getCause();
    try {
      reflective();
    } catch (StackOverflowError e) {
      System.out.println(new ClassNotFoundException("still usable"));
    }
  }
}
