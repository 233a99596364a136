// since: 21
// unmounts: yes
// flags: -Xss512k
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Parks as many virtual threads as it is told to, or as there is memory for, and then lets them all finish. */
public class Crowd {
  static long mappings() throws Exception {
    return Files.readAllLines(Path.of("/proc/self/maps")).size();
  }

  public static void main(String[] args) throws Exception {
    int most = Integer.getInteger("most", 500);
    CountDownLatch released = new CountDownLatch(1);
    AtomicLong sum = new AtomicLong();
    List<Thread> threads = new ArrayList<>();
    long before = mappings();
    try {
      while (threads.size() < most) {
        long id = threads.size();
        Thread thread = Thread.ofVirtual().unstarted(() -> {
          long[] own = {id};
          try {
            released.await();
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
          sum.addAndGet(own[0]);
        });
        thread.start();
        threads.add(thread);
      }
    } catch (OutOfMemoryError e) {
      System.out.println(e.getMessage());
    }
    System.out.println("a mapping for each: " + (mappings() - before > 400));
    released.countDown();
    for (Thread thread : threads) thread.join();
    System.out.println("all ran: " + (sum.get() == (long) threads.size() * (threads.size() - 1) / 2));
    Thread.startVirtualThread(() -> System.out.println("one more")).join();
  }
}
