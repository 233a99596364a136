import support.Edges;
import support.Trace;

/** Table and lookup switches: keys at the ends of the range, fall-through, and cases that first run late. */
public class Switches {
  @SuppressWarnings("fallthrough")
  static int table(int key) {
    int result = 0;
    switch (key) {
      case -2: result += 1;
      case -1: result += 10; break;
      default: result += 100;
      case 0: result += 1000; break;
      case 2: case 3: return key * 7;
    }
    return result;
  }

  static int atTheTop(int key) {
    return switch (key) {
      case Integer.MAX_VALUE - 2 -> 1;
      case Integer.MAX_VALUE - 1 -> 2;
      case Integer.MAX_VALUE -> 3;
      default -> 4;
    };
  }

  static int atTheBottom(int key) {
    return switch (key) {
      case Integer.MIN_VALUE -> 1;
      case Integer.MIN_VALUE + 1 -> 2;
      case Integer.MIN_VALUE + 2 -> 3;
      default -> 4;
    };
  }

  static int lookup(int key) {
    return switch (key) {
      case Integer.MIN_VALUE -> 1;
      case -32769, 65536 -> 2;
      case -1 -> 3;
      case 0 -> 4;
      case 127 -> 5;
      case 0x12345678 -> 6;
      case Integer.MAX_VALUE -> 7;
      default -> 8;
    };
  }

  /** "Aa" and "BB" have one hash code. */
  static int strings(String key) {
    return switch (key) {
      case "Aa" -> 1;
      case "BB" -> 2;
      case "" -> 3;
      default -> 4;
    };
  }

  static long interpret(byte[] program, int rounds) {
    long accumulator = 1;
    for (int pc = 0; ; pc++) {
      switch (program[pc]) {
        case 0 -> accumulator += pc;
        case 1 -> accumulator *= 3;
        case 2 -> accumulator ^= accumulator >>> 7;
        case 3 -> pc = --rounds > 0 ? -1 : pc;
        case 4 -> accumulator = -accumulator;
        default -> {
          return accumulator;
        }
      }
    }
  }

  public static void main(String[] args) {
    String[] words = {"Aa", "BB", "", "C#", null};
    for (int i = 0; i < 8000; i++) {
      int key = i < 5000 ? i & 1 : Edges.INTS[i % Edges.INTS.length];
      Trace.add(table(key) + 3 * atTheTop(key) + 17 * atTheBottom(key) + 101 * lookup(key));
      try {
        Trace.add(strings(words[i < 5000 ? 0 : i % words.length]));
      } catch (NullPointerException e) {
        Trace.add(e);
      }
    }
    Trace.print("switches");
    System.out.println(interpret(new byte[] {0, 1, 2, 0, 3, 4, 1, 9}, 30000));
  }
}
