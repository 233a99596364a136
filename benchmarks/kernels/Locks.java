import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Monitors, a ReentrantLock and an atomic counter, none of them contended. */
public class Locks extends Benchmark {
  static final class Account {
    long balance;

    synchronized void add(long amount) {
      balance += amount;
    }

    synchronized void transfer(Account to, long amount) {
      add(-amount);
      to.add(amount);
    }
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicLong moved = new AtomicLong();

  @Override
  long run() {
    Account[] accounts = new Account[16];
    for (int i = 0; i < accounts.length; i++) accounts[i] = new Account();
    for (int i = 0, state = 1; i < 50_000; i++) {
      state = next(state);
      accounts[state >>> 28].transfer(accounts[i & 15], i);
      lock.lock();
      try {
        moved.addAndGet(i);
      } finally {
        lock.unlock();
      }
    }
    long checksum = moved.getAndSet(0);
    for (Account account : accounts) checksum = checksum * 31 + account.balance;
    return checksum;
  }
}
