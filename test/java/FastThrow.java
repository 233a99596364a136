// flags: -XX:+OmitStackTraceInFastThrow
import support.Trace;

/** An exception that hot code throws again and again may lose its message and trace, but never its class. */
public class FastThrow {
  static int fault(int kind, Object[] array, Object value) {
    return switch (kind) {
      case 0 -> 1 / kind;
      case 1 -> array[0].hashCode();
      case 2 -> array[kind] == null ? 0 : 1;
      case 3 -> ((String) value).length();
      case 4 -> (array[0] = value) == null ? 0 : 1;
      default -> kind;
    };
  }

  public static void main(String[] args) {
    String[] array = new String[1];
    for (int i = 0; i < 30000; i++) {
      try {
        Trace.add(fault(i % 6, array, array));
      } catch (RuntimeException e) {
        Trace.add(e.getClass().getName());
      }
    }
    Trace.print("classes");
  }
}
