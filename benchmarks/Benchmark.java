/**
 * A fixed piece of work, called a round, whose checksum depends on all of it.
 *
 * <p>Usage: Benchmark NAME SECONDS. Does one round, and then repeats it for that long, and at least once. Prints the
 * checksum, the mean nanoseconds of the rounds that ended in the second half of that time, and System.nanoTime at the
 * end of the first round. It is a mean, since a median would leave out the rounds that collect garbage.
 */
public abstract class Benchmark {
  abstract long run() throws Exception;

  void close() throws Exception {}

  /** A linear congruential generator's step, for inputs that a compiler cannot foresee. */
  static int next(int state) {
    return state * 1664525 + 1013904223;
  }

  public static void main(String[] args) throws Exception {
    Benchmark benchmark = (Benchmark) Class.forName(args[0]).getDeclaredConstructor().newInstance();
    long duration = (long) (Double.parseDouble(args[1]) * 1e9);
    try {
      long checksum = benchmark.run();
      long start = System.nanoTime();
      long total = 0;
      long count = 0;
      for (long now = start; count == 0 || now - start < duration; ) {
        long before = now;
        long result = benchmark.run();
        now = System.nanoTime();
        if (result != checksum) throw new AssertionError("the checksum went from " + checksum + " to " + result);
        if (now - start < duration / 2) continue;
        total += now - before;
        count++;
      }
      System.out.println(checksum + " " + total / count + " " + start);
    } finally {
      benchmark.close();
    }
  }
}
