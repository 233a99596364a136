import support.Trace;

/** A counted loop runs in strips and polls between them: it gives the same result, and holds no other thread up. */
public class LongLoops {
  static volatile boolean isEndless;
  static volatile long sink;

  static long up(int first, int limit) {
    long x = 1;
    for (int i = first; i < limit; i++) x = x * 31 + i;
    return x;
  }

  static long downInclusive(int first, int last) {
    long x = 1;
    for (int i = first; i >= last; i -= 3) x = x * 31 + i;
    return x;
  }

  static long biased(int first, int limit, int stride) {
    long x = 1;
    for (int i = first; i + 9000 < limit; i += stride) x = x * 31 + i;
    return x;
  }

  static long nested(int count) {
    long x = 1;
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < count; j++) x = (x ^ x >>> 7) * 31 + j;
    }
    return x;
  }

  static void tryEach(int rounds) {
    for (int first : new int[] {0, -5, Integer.MAX_VALUE - 3 * rounds - 9010, Integer.MIN_VALUE + 3}) {
      Trace.add(up(first, first + rounds));
      Trace.add(downInclusive(first + 3 * rounds, first));
      Trace.add(biased(first, first + 9000 + 2 * rounds, 2));
    }
    Trace.add(up(Integer.MAX_VALUE - rounds, Integer.MAX_VALUE));
    Trace.add(biased(0, 9000 + rounds * 50000, 1 << 20));
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 1200; i++) tryEach(i % 4);
    // The guess that the loops are short fails, and they are compiled again in strips.
    for (int i = 0; i < 10; i++) tryEach(40000);
    for (int i = 0; i < 1200; i++) tryEach(i % 4);
    for (int rounds : new int[] {8191, 8192, 8193, 16384, 20000}) tryEach(rounds);
    Trace.print("strips");

    Thread busy = new Thread(() -> {
      for (int i = 0; i < 3000; i++) sink = nested(5);
      isEndless = true;
      sink = nested(Integer.MAX_VALUE);
    });
    busy.setDaemon(true);
    busy.start();
    while (!isEndless) Thread.sleep(1);
    for (int i = 0; i < 3; i++) System.gc();
    while (!busy.getStackTrace()[0].getMethodName().equals("nested")) Thread.sleep(1);
    System.out.println("not held up");
  }
}
