import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** Work that makes much of the library hot. Its arguments are steps, which are taken in order. */
public class Worker {
  private static final long STARTED = System.nanoTime();

  /** Defined anew by each Isolated. */
  public static class Plugin {
    /** Prints a sum. */
    public static void run() {
      int sum = 0;
      for (int i = 0; i < 1000; i++) sum = subjectPlugin(sum, i);
      System.out.println(sum);
    }

    static int subjectPlugin(int sum, int x) {
      return sum * 31 + x;
    }
  }

  private static final class Isolated extends ClassLoader {
    Class<?> define(String name) throws IOException {
      try (InputStream in = getSystemResourceAsStream(name + ".class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      }
    }
  }

  static void work() {
    TreeMap<String, Integer> counts = new TreeMap<>();
    List<Integer> numbers = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      counts.merge(Integer.toString(i * i % 97, 7), 1, Integer::sum);
      numbers.add(i * 7919 % 1009);
    }
    numbers.sort(null);
    System.out.println(counts.toString().hashCode() + numbers.hashCode());
  }

  static int subjectPerRun(Set<Integer> set, int x) {
    return set.contains(x) && System.nanoTime() - STARTED >= 0 ? 1 : 0;
  }

  static int subjectRare(int x) {
    return x == 500 ? Late.VALUE : 1;
  }

  static class Late {
    static final int VALUE = announce();

    static int announce() {
      System.out.println("initialised");
      return 7;
    }
  }

  static void late() {
    int sum = 0;
    for (int i = 0; i < 4000; i++) {
      if (i == 499) System.out.println("before");
      sum += subjectRare(i % 501);
    }
    System.out.println(sum);
  }

  static void perRun() {
    Set<Integer> set = Set.of(1, 2, 3, 4, 5);
    int sum = 0;
    for (int i = 0; i < 1000; i++) sum += subjectPerRun(set, i % 10);
    System.out.println(sum);
  }

  public static void main(String[] args) throws ReflectiveOperationException, IOException {
    for (String step : args) {
      switch (step) {
        case "work" -> work();
        case "late" -> late();
        case "perRun" -> perRun();
        case "plugin" -> {
          Method run = new Isolated().define("Worker$Plugin").getMethod("run");
          run.invoke(null);
        }
        case "wait" -> {
          System.out.println("waiting");
          System.in.read();
        }
        case "maps" -> Files.copy(Path.of("/proc/self/maps"), Path.of("maps"));
        default -> throw new IllegalArgumentException(step);
      }
    }
  }
}
