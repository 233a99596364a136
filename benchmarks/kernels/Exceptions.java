/** Exceptions thrown through a few frames: mostly one that is made once, and now and then a new one with its trace. */
public class Exceptions extends Benchmark {
  private static final RuntimeException REJECTED = new IllegalStateException("rejected");

  private int unwound;

  private int descend(int depth, int input) {
    if (depth == 0) {
      if (input % 32 == 0) throw new IllegalArgumentException("fresh");
      if (input % 2 == 0) throw REJECTED;
      return input;
    }
    try {
      return descend(depth - 1, input) + 1;
    } finally {
      unwound++;
    }
  }

  @Override
  long run() {
    long checksum = 0;
    unwound = 0;
    for (int i = 0; i < 10_000; i++) {
      try {
        checksum += descend(i % 5, i);
      } catch (IllegalStateException | IllegalArgumentException e) {
        checksum = checksum * 3 + e.getMessage().length();
      }
    }
    return checksum + unwound;
  }
}
