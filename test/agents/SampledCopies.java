import jdk.jfr.Recording;

/** Another thread may collect while an allocation is sampled. The copy that is then filled is no longer young. */
public class SampledCopies {
  static final Object[] SHARED = new Object[1100];

  static void copy() {
    Object[][] copies = new Object[64][];
    for (int n = 0; n < 25_000; n++) {
      SHARED[n % 4] = new int[] {n};
      copies[n % copies.length] = SHARED.clone();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    try (Recording recording = new Recording()) {
      recording.enable("jdk.ObjectAllocationSample");
      recording.start();
      Thread[] threads = new Thread[8];
      for (int i = 0; i < threads.length; i++) threads[i] = new Thread(SampledCopies::copy);
      for (Thread thread : threads) thread.start();
      for (Thread thread : threads) thread.join();
    }
    System.out.println("copied");
  }
}
