// since: 21
import java.util.concurrent.Semaphore;

/** Usage: Switches COUNT. Passes a token round that many virtual threads, and prints the time of a pass once warm. */
public class Switches {
  static volatile long laps;

  public static void main(String[] args) throws Exception {
    Semaphore[] turns = new Semaphore[Integer.parseInt(args[0])];
    for (int i = 0; i < turns.length; i++) turns[i] = new Semaphore(0);
    for (int i = 0; i < turns.length; i++) {
      int id = i;
      Thread.startVirtualThread(() -> {
        while (true) {
          turns[id].acquireUninterruptibly();
          if (id == 0) laps++;
          turns[(id + 1) % turns.length].release();
        }
      });
    }
    turns[0].release();
    Thread.sleep(3000);
    long before = laps;
    long start = System.nanoTime();
    Thread.sleep(2000);
    System.out.printf("%.2f us%n", (System.nanoTime() - start) / 1e3 / (laps - before) / turns.length);
  }
}
