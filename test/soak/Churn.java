import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/**
 * Makes and drops threads, loaders, lambdas, monitors, interned strings and direct buffers for the given number of
 * seconds. Fails if mean resident memory in the last third of the run is 5% above that in the middle third.
 */
public class Churn {
  static final long PAUSE_MILLIS = Long.getLong("pause", 50);

  /** Each loader defines its own copy, and runs it until it is hot. */
  public static class Plugin implements IntSupplier {
    @Override
    public int getAsInt() {
      IntUnaryOperator step = x -> x * 31 + 1;
      int sum = 0;
      for (int i = 0; i < 20_000; i++) sum = step.applyAsInt(sum);
      return sum;
    }
  }

  static class Loader extends ClassLoader {
    IntSupplier plugin(byte[] bytes) throws ReflectiveOperationException {
      return (IntSupplier) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
    }
  }

  static void work(byte[] pluginBytes, long round) {
    try {
      if (new Loader().plugin(pluginBytes).getAsInt() != new Plugin().getAsInt()) throw new AssertionError();
      List<Object> garbage = new ArrayList<>();
      for (int i = 0; i < 500; i++) garbage.add(new WeakReference<>(new long[i]));
      garbage.add(("round " + round).intern());
      garbage.add(ByteBuffer.allocateDirect(4096));
      synchronized (garbage) {
        garbage.wait(1);
      }
    } catch (ReflectiveOperationException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static long residentKilobytes() throws Exception {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
  }

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      System.exit(1);
    });
    byte[] pluginBytes;
    try (InputStream in = Churn.class.getResourceAsStream("Churn$Plugin.class")) {
      pluginBytes = in.readAllBytes();
    }
    long[] resident = new long[12];
    long period = Long.parseLong(args[0]) * 1_000_000_000 / resident.length;
    long rounds = 0;
    for (int sample = 0; sample < resident.length; sample++) {
      LongSummaryStatistics readings = new LongSummaryStatistics();
      for (long end = System.nanoTime() + period; System.nanoTime() < end; ) {
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
          long round = rounds++;
          threads[i] = new Thread(() -> work(pluginBytes, round));
          threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        Thread.sleep(PAUSE_MILLIS);
        readings.accept(residentKilobytes());
      }
      // A single reading swings by a tenth with the collector's cycle.
      resident[sample] = Math.round(readings.getAverage());
      System.out.println(rounds + " rounds, " + resident[sample] + " KB");
    }
    int third = resident.length / 3;
    long middle = Arrays.stream(resident, third, 2 * third).sum();
    long last = Arrays.stream(resident, 2 * third, 3 * third).sum();
    System.exit(last * 100 > middle * 105 ? 1 : 0);
  }
}
