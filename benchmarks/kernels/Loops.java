/** Counted loops over int arrays: an insertion sort, prefix sums, and a loop that can be vectorised. */
public class Loops extends Benchmark {
  private final int[] values = new int[2000];
  private final int[] sums = new int[values.length];

  private static void sort(int[] values) {
    for (int i = 1; i < values.length; i++) {
      int value = values[i];
      int j = i;
      for (; j > 0 && values[j - 1] > value; j--) values[j] = values[j - 1];
      values[j] = value;
    }
  }

  private int smooth(int weight) {
    for (int i = 1; i < sums.length; i++) sums[i] = sums[i - 1] + (values[i] >> 12);
    int total = 0;
    for (int i = 0; i < sums.length; i++) total += sums[i] * weight ^ values[i];
    return total;
  }

  @Override
  long run() {
    for (int i = 0, state = 1; i < values.length; i++) values[i] = state = next(state);
    sort(values);
    long checksum = 0;
    for (int weight = 0; weight < 500; weight++) checksum = checksum * 31 + smooth(weight);
    return checksum;
  }
}
