// flags: -Xmx64m -XX:MaxDirectMemorySize=10m
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What is dropped makes room for the next: a direct buffer, and objects that their finalizers had saved. */
public class DroppedBuffers {
  static final List<Object> SAVED = new ArrayList<>();
  static final AtomicInteger FINALIZED = new AtomicInteger();
  static final int COUNT = 300;

  static final class Saving {
    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      synchronized (SAVED) {
        SAVED.add(this);
      }
      FINALIZED.incrementAndGet();
    }
  }

  static int fill(int bytes) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(bytes);
    for (int i = 0; i < bytes; i += 4096) buffer.put(i, (byte) 1);
    return buffer.get(0);
  }

  static int inOneFrame(int bytes, int rounds) {
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
      ByteBuffer buffer = ByteBuffer.allocateDirect(bytes);
      sum += buffer.putInt(0, round).getInt(0);
      buffer = null;
    }
    return sum;
  }

  static List<WeakReference<Object>> watchAndClear() {
    List<WeakReference<Object>> watched = new ArrayList<>();
    synchronized (SAVED) {
      for (Object each : SAVED) watched.add(new WeakReference<>(each));
      SAVED.clear();
    }
    return watched;
  }

  public static void main(String[] args) throws InterruptedException {
    int sum = 0;
    for (int phase = 0; phase < 3; phase++) {
      // Only one fits at a time.
      for (int i = 0; i < 4; i++) sum += fill(6 << 20);
      sum += inOneFrame(6 << 20, 4);
      for (int i = 0; i < 600; i++) sum += fill(16) + inOneFrame(16, 2);
    }
    System.out.println(sum);

    for (int i = 0; i < COUNT; i++) new Saving();
    for (int i = 0; i < 500 && FINALIZED.get() < COUNT; i++) {
      System.gc();
      Thread.sleep(10);
    }
    List<WeakReference<Object>> watched = watchAndClear();
    System.gc();
    int kept = 0;
    for (WeakReference<Object> each : watched) kept += each.refersTo(null) ? 0 : 1;
    // The finalizer thread may still have the last.
    System.out.println(watched.size() + " saved, " + (kept <= 3 ? "few" : kept) + " kept");
  }
}
