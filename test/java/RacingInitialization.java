import java.util.concurrent.CountDownLatch;

/** Code that was compiled while one thread initializes its class must still make every other thread wait. */
public class RacingInitialization {
  static final CountDownLatch HOT = new CountDownLatch(1);
  static final CountDownLatch ARRIVED = new CountDownLatch(3);
  static int runs;

  static class Slow {
    static int state = 1;
    final int seen = state;

    static {
      runs++;
      long sum = 0;
      for (int i = 0; i < 30000; i++) sum += read(i % 3);
      HOT.countDown();
      await(ARRIVED);
      for (int i = 0; i < 100; i++) Thread.yield();
      state = (int) sum;
    }

    static int get() {
      return state;
    }
  }

  static int read(int way) {
    return way == 0 ? Slow.state : way == 1 ? Slow.get() : new Slow().seen;
  }

  static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static final class Reader extends Thread {
    final int way;
    int result;

    Reader(int way) {
      this.way = way;
    }

    @Override
    public void run() {
      await(HOT);
      ARRIVED.countDown();
      result = read(way);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Reader[] readers = {new Reader(0), new Reader(1), new Reader(2)};
    for (Reader reader : readers) reader.start();
    System.out.println(Slow.state);
    for (Reader reader : readers) {
      reader.join();
      System.out.println(reader.result + " after " + runs + " run");
    }
  }
}
