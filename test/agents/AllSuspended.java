/** A virtual thread that starts while all are suspended waits with them. */
public class AllSuspended {
  static volatile boolean hasRun;

  static native void suspendAll(boolean suspends);

  static native int resume(Thread thread);

  static Thread start(Runnable task) throws ReflectiveOperationException {
    return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
  }

  public static void main(String[] args) throws Exception {
    start(() -> { }).join();
    suspendAll(true);
    Thread late = start(() -> hasRun = true);
    late.join(200);
    System.out.print(hasRun + " ");
    // The only carrier is held, so this one has not begun.
    System.out.print(resume(start(() -> { })) + " ");
    suspendAll(false);
    late.join();
    System.out.println(hasRun);
  }
}
