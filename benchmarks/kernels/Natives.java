/** JNI: calls with numbers, calls that read an array, and calls back into Java. */
public class Natives extends Benchmark {
  static {
    System.loadLibrary("Natives");
  }

  private final int[] table = {3, 1, 4, 1, 5, 9, 2, 6};

  private static native long mix(long hash, int value, double scale);
  private static native int element(int[] array, int index);
  private native int callBack(int value);

  private int halve(int value) {
    return value / 2;
  }

  @Override
  long run() {
    long checksum = 0;
    for (int i = 0; i < 100_000; i++) {
      checksum = mix(checksum, i, 0.5);
      if (i % 4 == 0) checksum += element(table, i / 4 % table.length);
      if (i % 16 == 0) checksum += callBack(i);
    }
    return checksum;
  }
}
