// flags: -XX:RebiasInterval=1
/** A lock excludes while another thread takes, inflates or hashes it, however busy the thread that it is biased to. */
public class BiasedLocks {
  static final int ROUNDS = 3000;

  static final class Cell {
    long entries;
    volatile boolean isTaken;

    // Compiled code biases an instance of such a class as it makes it.
    synchronized void enter() {
      entries++;
    }
  }

  static volatile Cell offered;
  static int faults;

  static void enterTwice(Cell cell) {
    synchronized (cell) {
      long before = cell.entries;
      cell.enter();
      if (cell.entries != before + 1) faults++;
    }
  }

  static void own() {
    for (int round = 0; round < ROUNDS; round++) {
      Cell cell = new Cell();
      cell.enter();
      cell.enter();
      offered = cell;
      long entries = 2;
      for (; !cell.isTaken; entries++) {
        if (round % 2 == 0) cell.enter();
        else enterTwice(cell);
        if (entries % 1000 == 0) Thread.yield();
      }
      if (cell.entries != entries + 1 || Thread.holdsLock(cell)) faults++;
    }
  }

  static void take() {
    Cell last = null;
    for (int round = 0; round < ROUNDS; round++) {
      while (offered == last) Thread.yield();
      last = offered;
      int hash = round % 3 == 0 ? last.hashCode() : 0;
      last.enter();
      if (hash != 0 && last.hashCode() != hash) throw new AssertionError("the hash was lost");
      last.isTaken = true;
    }
  }

  static void notifyUnlocked() {
    Cell cell = new Cell();
    cell.enter();
    System.out.println(Thread.holdsLock(cell));
    try {
      cell.notify();
    } catch (IllegalMonitorStateException e) {
      System.out.println(e.getMessage());
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
      thrown.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    Thread taker = new Thread(BiasedLocks::take);
    taker.start();
    own();
    taker.join();
    notifyUnlocked();
    System.out.println("faults " + faults);
  }
}
