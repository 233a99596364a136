import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that contend, hand work over and publish through volatiles lose no update and see no stale value. */
public class SharedCounters extends Thread {
  static final int THREADS = 4;
  static final Object MONITOR = new Object();
  static final ReentrantLock LOCK = new ReentrantLock();
  static final AtomicLong ATOMIC = new AtomicLong();
  static final ConcurrentHashMap<Integer, int[]> MAP = new ConcurrentHashMap<>();

  static long underMonitor;
  static long underLock;
  static int turn;
  static long order;
  static int payload;
  static volatile int published;
  static volatile long whole;

  final int id;
  int faults;

  SharedCounters(int id) {
    this.id = id;
  }

  void contend(int i) {
    synchronized (MONITOR) {
      underMonitor += i;
      if (i % 2000 == 0) Thread.yield();
    }
    LOCK.lock();
    try {
      underLock += i;
    } finally {
      LOCK.unlock();
    }
    ATOMIC.addAndGet(i);
    if (i % 8 == 0) MAP.put(i * THREADS + id, new int[] {i});
    whole = -(i & 1);
    long seen = whole;
    if (seen != 0 && seen != -1) faults++;
  }

  void takeTurn() throws InterruptedException {
    synchronized (MONITOR) {
      while (turn % THREADS != id) MONITOR.wait();
      order = order * 31 + id;
      turn++;
      MONITOR.notifyAll();
    }
  }

  @Override
  public void run() {
    for (int i = 0; i < 15000; i++) contend(i);
    try {
      for (int i = 0; i < 200; i++) takeTurn();
    } catch (InterruptedException e) {
      faults++;
    }
    // The volatile load must stay in the loop, and the plain one after it.
    if (id == 0) {
      while (published == 0) continue;
      if (payload != 42) faults++;
    } else if (id == 1) {
      for (int i = 0; i < 20000; i++) contend(i);
      payload = 42;
      published = 1;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    SharedCounters[] threads = new SharedCounters[THREADS];
    for (int i = 0; i < THREADS; i++) (threads[i] = new SharedCounters(i)).start();
    for (SharedCounters thread : threads) {
      thread.join();
      System.out.println("faults " + thread.faults);
    }
    long sum = 0;
    for (int[] value : MAP.values()) sum += value[0];
    System.out.println(underMonitor + " " + underLock + " " + ATOMIC + " " + MAP.size() + " " + sum + " " + order);
  }
}
