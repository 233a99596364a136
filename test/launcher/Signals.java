import java.util.concurrent.CountDownLatch;
import jdk.internal.misc.Unsafe;

/** Deadlocks two threads, says so, and waits for signals; or makes one itself, by a wild read. */
public class Signals {
  static void cross(CountDownLatch latch, Object first, Object second) {
    synchronized (first) {
      latch.countDown();
      while (latch.getCount() > 0) Thread.yield();
      synchronized (second) {}
    }
  }

  public static void main(String[] args) {
    if (args.length > 0) Unsafe.getUnsafe().getInt(0x1000L); // s390x reports only the page
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    CountDownLatch latch = new CountDownLatch(2);
    Thread one = new Thread(() -> cross(latch, "a", "b"), "one");
    Thread two = new Thread(() -> cross(latch, "b", "a"), "two");
    one.start();
    two.start();
    while (one.getState() != Thread.State.BLOCKED || two.getState() != Thread.State.BLOCKED) Thread.yield();
    System.out.println("ready");
  }
}
