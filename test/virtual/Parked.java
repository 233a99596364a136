// since: 21
import java.util.concurrent.locks.LockSupport;

/** A debuggee whose virtual threads are parked, and whose method is redefined meanwhile. */
public class Parked {
  static volatile boolean released;

  static void ready(Thread first) {}

  static void reached() {}

  static String work(int id) {
    String text = "text " + id;
    while (!released) LockSupport.park();
    if (id == 0) reached();
    Thread.yield();
    return text + " label-1";
  }

  public static void main(String[] args) throws InterruptedException {
    Thread[] threads = new Thread[4];
    for (int i = 0; i < threads.length; i++) {
      int id = i;
      threads[i] = Thread.ofVirtual().name("worker").start(() -> System.out.println(work(id)));
      while (threads[i].getState() != Thread.State.WAITING) Thread.yield();
    }
    ready(threads[0]);
    released = true;
    for (Thread thread : threads) {
      LockSupport.unpark(thread);
      thread.join();
    }
    System.out.println(work(9));
  }
}
