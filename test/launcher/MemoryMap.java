import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Greets, after as many rounds of work as -Drounds says, and prints the files that the process has mapped. */
public class MemoryMap {
  static int step(int value) {
    return value * 31 + 7;
  }

  public static void main(String[] args) throws IOException {
    int value = 0;
    for (int i = Integer.getInteger("rounds", 0); i > 0; i--) value = step(value);
    System.out.println("Hello " + value);
    try (InputStream maps = new FileInputStream("/proc/self/maps")) {
      maps.transferTo(System.out);
    }
  }
}
