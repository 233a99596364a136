import java.util.Arrays;

/**
 * A fixed piece of work, of a few milliseconds on HotSpot, whose checksum depends on all of it.
 *
 * <p>Usage: Benchmark NAME SECONDS. Repeats the work for that long, and at least twice, and prints the checksum and the
 * median nanoseconds of the rounds that ended in the second half of the time.
 */
public abstract class Benchmark {
  abstract long run();

  /** A linear congruential generator's step, for inputs that a compiler cannot foresee. */
  static int next(int state) {
    return state * 1664525 + 1013904223;
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Benchmark benchmark = (Benchmark) Class.forName(args[0]).getDeclaredConstructor().newInstance();
    long duration = (long) (Double.parseDouble(args[1]) * 1e9);
    long start = System.nanoTime();
    long checksum = benchmark.run();
    long[] times = new long[16];
    int count = 0;
    for (long now = start; count == 0 || now - start < duration; ) {
      long before = System.nanoTime();
      long result = benchmark.run();
      now = System.nanoTime();
      if (result != checksum) throw new AssertionError("the checksum went from " + checksum + " to " + result);
      if (now - start < duration / 2) continue;
      if (count == times.length) times = Arrays.copyOf(times, 2 * count);
      times[count++] = now - before;
    }
    Arrays.sort(times, 0, count);
    System.out.println(checksum + " " + times[count / 2]);
  }
}
