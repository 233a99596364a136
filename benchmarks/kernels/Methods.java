/** Calls that cannot all be inlined: two doubly and triply recursive functions. */
public class Methods extends Benchmark {
  private static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  private int takeuchi(int x, int y, int z) {
    return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
  }

  @Override
  long run() {
    return fibonacci(28) * 1000L + takeuchi(22, 16, 8);
  }
}
