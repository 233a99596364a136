import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** An object that nothing will read again still lives in its constructor, under its lock, and up to a fence. */
public class KeptObjects {
  static boolean collects;
  static WeakReference<Object> watched;
  static int lost;

  static void watch(Object object) {
    if (collects) watched = new WeakReference<>(object);
  }

  static void checkWatched() {
    if (!collects) return;
    System.gc();
    if (watched.get() == null) lost++;
  }

  static final class Finalizable {
    Finalizable() {
      watch(this);
      checkWatched();
    }

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      watched.refersTo(null);
    }
  }

  static void underLock() {
    Object object = new Object();
    watch(object);
    synchronized (object) {
      checkWatched();
    }
  }

  static void beforeFence() {
    Object object = new Object();
    watch(object);
    checkWatched();
    Reference.reachabilityFence(object);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 1500; i++) {
      collects = i % 250 == 0;
      new Finalizable();
      underLock();
      beforeFence();
    }
    System.out.println(lost);
  }
}
