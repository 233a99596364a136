// since: 21
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/**
 * Usage: Sleepers COUNT. Has that many virtual threads sleep at once, and then ends them. Prints the time for each, and
 * the memory with its page tables.
 */
public class Sleepers {
  static long kilobytes(String field) throws Exception {
    return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith(field))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
  }

  public static void main(String[] args) throws Exception {
    Thread[] threads = new Thread[Integer.parseInt(args[0])];
    CountDownLatch interrupted = new CountDownLatch(threads.length);
    long start = System.nanoTime();
    for (int i = 0; i < threads.length; i++) {
      threads[i] = Thread.startVirtualThread(() -> {
        try {
          Thread.sleep(1_000_000);
        } catch (InterruptedException e) {
          interrupted.countDown();
        }
      });
    }
    for (Thread thread : threads) {
      while (thread.getState() != Thread.State.TIMED_WAITING) Thread.yield();
    }
    long asleep = System.nanoTime();
    long megabytes = (kilobytes("VmHWM") + kilobytes("VmPTE")) / 1024;
    for (Thread thread : threads) thread.interrupt();
    interrupted.await();
    System.out.printf("%.1f us to start, %.1f us to end, %d MiB%n", (asleep - start) / 1e3 / threads.length,
        (System.nanoTime() - asleep) / 1e3 / threads.length, megabytes);
  }
}
