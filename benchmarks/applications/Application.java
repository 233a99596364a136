/**
 * A benchmark of a real program. Its constructor does the set-up. Lines at the top of its source say what it needs:
 * Debian's {@code packages}, a {@code classpath} of jars under /usr/share/java, and any {@code flags} for the VM.
 * One that names a {@code conda} package has its jars under that package's folder instead.
 */
public abstract class Application extends Benchmark {
  private static volatile int zero;

  /** Returns {@code value} in a way that a compiler cannot treat as a constant. */
  static int input(int value) {
    return value + zero;
  }

  /** Returns a fresh generator, always at the start of the same sequence. */
  static Rng rng() {
    return new Rng(input(2017));
  }

  static long mix(long sum, long value) {
    return (Long.rotateLeft(sum, 23) + value + 1) * 0x9E3779B97F4A7C15L;
  }

  static long mix(long sum, String text) {
    return mix(mix(sum, text.length()), text.hashCode());
  }

  static long mix(long sum, byte[] bytes) {
    return mix(mix(sum, bytes.length), java.util.Arrays.hashCode(bytes));
  }
}
