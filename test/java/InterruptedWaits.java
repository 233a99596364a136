import java.util.concurrent.locks.LockSupport;

/** Each way to block: the state that others see, and what an interrupt does before and during it. */
public class InterruptedWaits extends Thread {
  enum Way {
    SLEEP(State.TIMED_WAITING), WAIT(State.WAITING), TIMED_WAIT(State.TIMED_WAITING), JOIN(State.WAITING),
    PARK(State.WAITING), TIMED_PARK(State.TIMED_WAITING), ENTER(State.BLOCKED), SPIN(State.RUNNABLE);

    final State state;

    Way(State state) {
      this.state = state;
    }
  }

  static final Object HELD_BY_MAIN = new Object();
  static final long HOUR = 3_600_000;

  final Way way;
  final boolean early;
  final Thread parent = currentThread();
  volatile boolean ready;
  String outcome = "returned";

  InterruptedWaits(Way way, boolean early) {
    this.way = way;
    this.early = early;
  }

  void block(Object lock) throws InterruptedException {
    switch (way) {
      case SLEEP -> sleep(HOUR);
      case WAIT -> lock.wait();
      case TIMED_WAIT -> lock.wait(HOUR);
      case JOIN -> parent.join();
      case PARK -> LockSupport.park();
      case TIMED_PARK -> LockSupport.parkNanos(HOUR * 1_000_000);
      case ENTER -> {
        synchronized (HELD_BY_MAIN) {
          outcome = "entered";
        }
      }
      default -> onSpinWait();
    }
  }

  @Override
  public void run() {
    Object lock = new Object();
    if (early) interrupt();
    synchronized (lock) {
      try {
        ready = true;
        do block(lock); while (!isInterrupted());
      } catch (InterruptedException e) {
        outcome = e.toString();
      }
      outcome += ", locked " + holdsLock(lock) + ", flag " + interrupted() + " then " + interrupted();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    for (Way way : Way.values()) {
      for (boolean early : new boolean[] {false, true}) {
        InterruptedWaits thread = new InterruptedWaits(way, early);
        State before = thread.getState();
        synchronized (HELD_BY_MAIN) {
          thread.start();
          if (!early) {
            while (!thread.ready || thread.getState() != way.state) Thread.yield();
            thread.interrupt();
          }
        }
        thread.join();
        System.out.println(way + " " + before + " " + thread.outcome + " " + thread.getState());
      }
    }
    LockSupport.unpark(currentThread());
    LockSupport.park();
    System.out.println("a permit is kept");
  }
}
