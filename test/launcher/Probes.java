import java.io.FileInputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Prints what the VM has made of its options and its surroundings. */
public class Probes {
  static volatile double tiny = Double.MIN_NORMAL;

  static int processorsAfterPinning() throws Exception {
    String process = Long.toString(ProcessHandle.current().pid());
    String list = new String(new ProcessBuilder("taskset", "-cp", process).start().getInputStream().readAllBytes());
    String first = list.replaceAll("(?s).*: (\\d+).*", "$1");
    new ProcessBuilder("taskset", "-acp", first, process).start().waitFor();
    return Runtime.getRuntime().availableProcessors();
  }

  static Object probe(String what) throws Exception {
    switch (what) {
      case "files":
        List<Object> open = new ArrayList<>();
        while (open.size() < 300) open.add(new FileInputStream("/dev/null"));
        return open.size();
      case "version":
        return Runtime.Version.parse(System.getProperty("java.vm.version")).version()
            .equals(Runtime.version().version());
      case "arguments": return ManagementFactory.getRuntimeMXBean().getInputArguments();
      case "heap": return Runtime.getRuntime().maxMemory() >> 20;
      case "processors": return processorsAfterPinning();
      case "strings":
        Field value = String.class.getDeclaredField("value");
        value.setAccessible(true);
        return ((byte[]) value.get("abc")).length + " " + "abc".equals(new StringBuilder("cba").reverse().toString());
      case "frames":
        StackTraceElement[][] trace = new StackTraceElement[1][];
        Runnable lambda = () -> trace[0] = new Throwable().getStackTrace();
        lambda.run();
        return trace[0].length;
      case "denormals":
        System.loadLibrary("FastMath");
        return tiny / 2 > 0 && 1 - tiny == 1;
      default: throw new IllegalArgumentException(what);
    }
  }

  public static void main(String[] args) throws Exception {
    System.out.println(probe(args[0]));
  }
}
