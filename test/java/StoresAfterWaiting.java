import java.util.Arrays;
import java.util.concurrent.Semaphore;

/** A collection can come while a thread waits for a lock, so a store after that needs a barrier of its own. */
public class StoresAfterWaiting {
  static final class Holder {
    Object first;
    int[] second;
  }

  static final Object LOCK = new Object();
  static int[] newest;
  static Holder made;
  static Object litter;

  static void intoNewObject() {
    Holder holder = new Holder();
    made = holder;
    synchronized (LOCK) {
      holder.second = newest;
    }
  }

  static void intoSecondField(Holder holder) {
    holder.first = holder;
    synchronized (LOCK) {
      holder.second = newest;
    }
  }

  static void store(boolean isNew) {
    if (isNew) intoNewObject();
    else intoSecondField(made);
  }

  static void contend(boolean isNew) throws InterruptedException {
    Thread waiter = Thread.currentThread();
    Semaphore held = new Semaphore(0);
    Thread rival = new Thread(() -> {
      synchronized (LOCK) {
        held.release();
        while (waiter.getState() != Thread.State.BLOCKED) Thread.yield();
        System.gc();
        newest = new int[] {1, 2, 3};
      }
    });
    rival.start();
    held.acquire();
    store(isNew);
    rival.join();
    newest = null;
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 2000; i++) store(i % 2 == 0);
    for (int round = 0; round < 4; round++) {
      contend(round % 2 == 0);
      System.gc();
      for (int i = 0; i < 2000; i++) litter = new int[] {-1, -1, -1};
      System.out.println(Arrays.toString(made.second));
    }
  }
}
