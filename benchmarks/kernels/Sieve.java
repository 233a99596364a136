import java.util.Arrays;

/** The sieve of Eratosthenes: array stores at a stride. */
public class Sieve extends Benchmark {
  private final boolean[] composite = new boolean[100_000];

  private long sumPrimes(int limit) {
    Arrays.fill(composite, false);
    long sum = 0;
    for (int i = 2; i < limit; i++) {
      if (composite[i]) continue;
      sum += i;
      for (int multiple = 2 * i; multiple < limit; multiple += i) composite[multiple] = true;
    }
    return sum;
  }

  @Override
  long run() {
    long checksum = 0;
    for (int i = 0; i < 10; i++) checksum += sumPrimes(composite.length - 1000 * i);
    return checksum;
  }
}
