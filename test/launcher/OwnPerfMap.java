import java.nio.file.Files;
import java.nio.file.Path;

/** Makes a method hot, then prints and removes the process's map for perf. */
public class OwnPerfMap {
  static int twice(int x) {
    return 2 * x;
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 200; i++) twice(i);
    Path map = Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map");
    System.out.print(Files.readString(map));
    Files.delete(map);
  }
}
