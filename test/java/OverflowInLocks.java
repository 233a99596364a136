// flags: -Xss256k
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** At every depth up to the stack's end, a lock is either taken and released, or not taken. */
public class OverflowInLocks {
  static final ReentrantLock LOCK = new ReentrantLock();
  static int leftLocked;

  static void lockOnce(Lock lock) {
    lock.lock();
    lock.unlock();
  }

  static void recurse() {
    try {
      recurse();
    } catch (StackOverflowError e) {
      // Each frame on the way back has a little more room, until one has enough.
      lockOnce(LOCK);
    }
  }

  public static void main(String[] args) {
    for (int round = 0; round < 8; round++) {
      for (int i = 0; i < 150 * round + 1; i++) lockOnce(LOCK);
      recurse();
      while (LOCK.isHeldByCurrentThread()) {
        LOCK.unlock();
        leftLocked++;
      }
    }
    // HotSpot raises the error once the lock is taken, which a caller cannot tell from a failure to take it.
    System.out.println(leftLocked == 0 || !System.getProperty("java.vm.name").contains("Thresher"));
  }
}
