/** Its test takes the monitorexit out of Holder. The sleep lets the class reader get there first. */
public class Unbalanced {
  static class Holder {
    static void hold(Object lock) {
      synchronized (lock) {
        System.out.println("entered");
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Thread.sleep(200);
    Object lock = new Object();
    try {
      Holder.hold(lock);
    } catch (IllegalMonitorStateException e) {
      System.out.println(e.getClass().getName());
    }
    System.out.println(Thread.holdsLock(lock));
  }
}
