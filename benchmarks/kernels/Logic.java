/** Branches that depend on data, and bit operations: Collatz's sequences and a small state machine. */
public class Logic extends Benchmark {
  private static int collatz(long n) {
    int steps = 0;
    for (; n != 1; steps++) n = (n & 1) == 0 ? n >> 1 : 3 * n + 1;
    return steps;
  }

  private static int advance(int state, int input) {
    boolean high = input < 0;
    boolean odd = (input & 0x10000) != 0;
    return switch (state) {
      case 0 -> high && odd ? 1 : 0;
      case 1 -> high ^ odd ? 2 : 3;
      case 2 -> !high || odd ? 4 : 1;
      case 3 -> input >>> 30;
      default -> odd ? 0 : 2;
    };
  }

  @Override
  long run() {
    long checksum = 0;
    for (int n = 1; n < 8000; n++) checksum += collatz(n);
    for (int i = 0, input = 1, state = 0; i < 200_000; i++) {
      input = next(input);
      state = advance(state, input);
      checksum = checksum * 5 + state;
    }
    return checksum;
  }
}
