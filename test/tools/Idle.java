import java.io.IOException;
import java.lang.ref.WeakReference;

/** Holds some objects, and at each line of its input says whether one that it dropped has been collected. */
public class Idle {
  static final class Marker {}

  static final Marker[] KEPT = new Marker[1234];

  public static void main(String[] args) throws IOException, InterruptedException {
    WeakReference<?>[] dropped = new WeakReference<?>[1];
    Thread maker = new Thread() {
      @Override
      public void run() {
        for (int i = 0; i < 5 * KEPT.length; i++) KEPT[i % KEPT.length] = new Marker();
        dropped[0] = new WeakReference<>(new byte[4000]);
      }
    };
    maker.start();
    maker.join();
    System.out.println("ready");
    while (System.in.read() >= 0) System.out.println(dropped[0].get() == null ? "collected" : "kept");
  }
}
