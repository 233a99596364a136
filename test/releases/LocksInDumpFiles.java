// since: 25
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** A thread dump that goes to a file says which frame holds which monitor. */
public class LocksInDumpFiles {
  static final class Outer {}

  static final class Inner {}

  static volatile Object escaped;

  static void dump(Path file) throws IOException {
    Object inner = escaped = new Inner();
    synchronized (inner) {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
    }
  }

  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory("dump");
    Path file = folder.resolve("threads");
    Object outer = escaped = new Outer();
    synchronized (outer) {
      dump(file);
    }
    for (String line : Files.readAllLines(file)) {
      if (line.contains("LocksInDumpFiles")) System.out.println(line.replaceAll("@\\p{XDigit}+", ""));
    }
    Files.delete(file);
    Files.delete(folder);
  }
}
