// since: 21
// flags: -Xmx16m
import java.util.concurrent.atomic.AtomicInteger;

/** The heap runs out while virtual threads are made. Those that were made run once there is room, as do new ones. */
public class StartsInFullHeap {
  static long[][] ballast;

  public static void main(String[] args) throws Exception {
    AtomicInteger ran = new AtomicInteger();
    Runnable task = ran::incrementAndGet;
    Thread.startVirtualThread(task).join();
    for (int round = 0; round < 2; round++) {
      Thread[] threads = new Thread[200_000];
      ballast = new long[1000][1000];
      int made = 0;
      try {
        while (true) {
          threads[made] = Thread.ofVirtual().unstarted(task);
          made++;
        }
      } catch (OutOfMemoryError e) {
        ballast = null;
      }
      ran.set(0);
      for (int i = 0; i < made; i += 20) {
        threads[i].start();
        threads[i].join();
      }
      System.out.println("some made: " + (made > 100) + ", all ran: " + (ran.get() == (made + 19) / 20));
    }
    Thread.startVirtualThread(() -> System.out.println("one more")).join();
  }
}
