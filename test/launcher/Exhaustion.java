import java.util.ArrayList;
import java.util.List;

/** Fills the heap and the stack, three times each. */
public class Exhaustion {
  static List<long[]> hoard;

  static int recurse(int depth) {
    return recurse(depth + 1) + 1;
  }

  public static void main(String[] args) {
    for (int round = 0; round < 3; round++) {
      try {
        recurse(0);
      } catch (StackOverflowError e) {
        System.out.println("stack");
      }
      try {
        hoard = new ArrayList<>();
        while (true) hoard.add(new long[100]);
      } catch (OutOfMemoryError e) {
        hoard.clear();
        System.out.println("heap");
      }
    }
  }
}
