// flags: -Xmx32m
/** Collections go on around a thread in native code, send it no signal, and keep what it and its callers hold. */
public class UndisturbedNatives {
  static volatile boolean done;

  static native boolean sleepsWhole(boolean blocksSignals);

  static native boolean leavesSignalsAlone();

  static native int sumOnAnotherStack(int[] source);

  static native boolean reusesLocalReferences(Object object);

  static int sumOfFresh(int seed) {
    int[] held = {seed};
    return sumOnAnotherStack(new int[] {seed, 2, 3, 4}) + held[0];
  }

  public static void main(String[] args) throws InterruptedException {
    System.loadLibrary("UndisturbedNatives");
    System.out.println(leavesSignalsAlone() + " " + reusesLocalReferences(new Object()));
    long sum = 0;
    for (int i = 0; i < 150; i++) sum += sumOfFresh(i);

    Thread collector = new Thread(() -> {
      while (!done) System.gc();
    });
    collector.start();
    int whole = 0;
    for (int i = 0; i < 20; i++) {
      whole += sleepsWhole(i % 2 == 0) ? 1 : 0;
      sum += sumOfFresh(i);
    }
    done = true;
    collector.join();
    System.out.println(whole + " " + sum);
  }
}
