import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One thread lists all threads and their stacks while another starts and ends them. */
public class ListedWhileStarting extends Thread {
  static final int THREADS = 200;
  static final AtomicInteger RAN = new AtomicInteger();

  static final class Brief extends Thread {
    @Override
    public void run() {
      RAN.incrementAndGet();
    }
  }

  @Override
  public void run() {
    Thread[] threads = new Thread[THREADS];
    for (int i = 0; i < THREADS; i++) (threads[i] = new Brief()).start();
    try {
      for (Thread thread : threads) thread.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] args) {
    Thread starter = new ListedWhileStarting();
    starter.start();
    int faults = 0;
    do {
      Map<Thread, StackTraceElement[]> traces = Thread.getAllStackTraces();
      if (!traces.containsKey(Thread.currentThread())) faults++;
      for (Thread thread : traces.keySet()) {
        if (thread.getName() == null || thread.getState() == State.NEW) faults++;
      }
    } while (starter.isAlive());
    System.out.println(RAN.get() + " threads ran, " + faults + " faults");
  }
}
