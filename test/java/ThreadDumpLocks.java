// flags: -XX:SharkCompileOnly=ThreadDumpLocks*
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.ReentrantLock;

/** A ThreadInfo lists every lock that its thread holds, and each monitor with the frame that entered it. */
public class ThreadDumpLocks {
  static final Object[] LOCKS = {new StringBuilder(), new int[0], new long[0], new byte[0]};
  static volatile boolean dumps;

  static void dump(Thread thread) {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.getId()}, true, true)[0];
    Set<String> lines = new TreeSet<>();
    for (MonitorInfo monitor : info.getLockedMonitors()) {
      int fromBottom = info.getStackTrace().length - monitor.getLockedStackDepth();
      lines.add(fromBottom + " " + monitor.getLockedStackFrame().getMethodName() + " " + monitor.getClassName());
    }
    for (LockInfo lock : info.getLockedSynchronizers()) lines.add(lock.getClassName());
    System.out.println(lines);
  }

  static synchronized void innermost() {
    if (dumps) dump(Thread.currentThread());
  }

  // Only every other level holds a monitor.
  static void descend(int level) {
    if (level == LOCKS.length) {
      innermost();
    } else if (level % 2 == 0) {
      descend(level + 1);
    } else {
      synchronized (LOCKS[level]) {
        descend(level + 1);
      }
    }
  }

  static int nest(int depth) {
    synchronized (LOCKS[depth % LOCKS.length]) {
      return depth == 0 ? 0 : 1 + nest(depth - 1);
    }
  }

  static void blocked() {
    synchronized (LOCKS[2]) {
      innermost();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    ReentrantLock lock = new ReentrantLock();
    lock.lock();
    for (int i = 0; i < 1500; i++) {
      dumps = i % 499 == 0;
      synchronized (LOCKS[0]) {
        descend(0);
      }
      if (dumps) System.out.println(nest(100));
    }
    lock.unlock();

    Thread other = new Thread() {
      @Override
      public void run() {
        blocked();
      }
    };
    synchronized (ThreadDumpLocks.class) {
      other.start();
      while (other.getState() != Thread.State.BLOCKED) Thread.sleep(1);
      dump(other);
    }
    other.join();
    dump(Thread.currentThread());
  }
}
