// flags: -XX:SharkCompileOnly=java.util.Arrays*,java.util.DualPivot*,LibrarySorting::*
import static support.Bytes.RANDOM;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import support.Trace;

/** The leaves that sort numbers: lengths around their limits, and elements that they take, skip or refuse. */
public class LibrarySorting {
  static final double[] SPECIAL = {
    Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Float.MIN_VALUE, -Double.MIN_VALUE,
  };

  static void sort(int length, IntToLongFunction element) {
    long[] longs = new long[length];
    int[] ints = new int[length];
    double[] doubles = new double[length];
    float[] floats = new float[length];
    for (int i = 0; i < length; i++) {
      ints[i] = (int) (longs[i] = element.applyAsLong(i));
      floats[i] = (float) (doubles[i] = i % 41 == 0 ? SPECIAL[i % SPECIAL.length] : longs[i] / 3.0);
    }
    int from = RANDOM.nextInt(3);
    int to = length - RANDOM.nextInt(3);
    Arrays.sort(longs, from, to);
    Arrays.sort(ints, from, to);
    Arrays.sort(doubles, from, to);
    Arrays.sort(floats, from, to);
    Trace.add(Arrays.hashCode(longs));
    Trace.add(Arrays.hashCode(ints));
    Trace.add(Arrays.hashCode(doubles));
    Trace.add(Arrays.hashCode(floats));
  }

  // Whatever the order comes out as, the VM must write nothing outside the range.
  static void race() throws InterruptedException {
    int[] values = new int[5002];
    Thread spoiler = new Thread(() -> {
      for (int i = 0; i < 2_000_000; i++) values[1 + i % 5000] = i * 0x9E3779B9;
    });
    spoiler.start();
    while (spoiler.isAlive()) {
      try {
        Arrays.sort(values, 1, 5001);
      } catch (ArrayIndexOutOfBoundsException e) {
        continue; // the library's own sentinels are gone
      }
    }
    spoiler.join();
    Arrays.sort(values);
    for (int i = 1; i < values.length; i++) Trace.add(values[i - 1] <= values[i]);
  }

  public static void main(String[] args) throws InterruptedException {
    for (int length : new int[] {5, 191, 195, 383, 388, 1000, 5000}) {
      sort(length, i -> RANDOM.nextLong());
      sort(length, i -> RANDOM.nextInt(200) - 100);
      sort(length, i -> (long) RANDOM.nextInt(256) << 24);
      sort(length, i -> RANDOM.nextBoolean() ? Long.MIN_VALUE + RANDOM.nextInt(9) : Long.MAX_VALUE - RANDOM.nextInt(9));
      sort(length, i -> i % 100);
      sort(length, i -> -i);
      sort(length, i -> 7);
    }
    Trace.print("short");
    sort(140_000, i -> RANDOM.nextLong());
    int[] many = RANDOM.ints(50_000).toArray();
    Arrays.parallelSort(many);
    Trace.add(many);
    Trace.print("long");
    race();
    Trace.print("raced");
  }
}
