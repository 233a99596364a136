import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;

/**
 * Defines, instantiates and calls so many small classes, keeps them all, and prints the peak resident memory. The
 * second argument says how many classes share a loader.
 */
public class ManyClasses {
  static final String MODEL = "Small0000000";

  /** Each copy has a number of its own in place of the zeros. */
  public static class Small0000000 implements IntUnaryOperator {
    private int total;

    int twice(int x) {
      return x < 0 ? 0 : 2 * x;
    }

    @Override
    public int applyAsInt(int x) {
      return total += twice(x);
    }

    @Override
    public String toString() {
      return Integer.toString(total);
    }
  }

  static class Loader extends ClassLoader {
    IntUnaryOperator instantiate(byte[] bytes) throws ReflectiveOperationException {
      return (IntUnaryOperator) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
    }
  }

  static String readModel() throws IOException {
    try (InputStream in = ManyClasses.class.getResourceAsStream("ManyClasses$" + MODEL + ".class")) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }

  public static void main(String[] args) throws Exception {
    IntUnaryOperator[] kept = new IntUnaryOperator[Integer.parseInt(args[0])];
    int perLoader = Integer.parseInt(args[1]);
    String model = readModel();
    Loader loader = null;
    long sum = 0;
    for (int i = 0; i < kept.length; i++) {
      if (i % perLoader == 0) loader = new Loader();
      String name = "Small" + Integer.toString(10_000_000 + i).substring(1);
      kept[i] = loader.instantiate(model.replace(MODEL, name).getBytes(StandardCharsets.ISO_8859_1));
      sum += kept[i].applyAsInt(i);
    }
    for (IntUnaryOperator each : kept) sum += each.applyAsInt(1);
    String peak = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1");
    System.out.println("sum " + sum + ", peak " + (Long.parseLong(peak) >> 10) + " MiB");
  }
}
