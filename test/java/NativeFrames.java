import support.Trace;

/** An exception from a native method has that method on top of its trace, even if the compiler knows the method. */
public class NativeFrames {
  static class Plain {
    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }

  static final class Copyable extends Plain implements Cloneable {}

  static void copyObjects(Object from, Object to, int length) {
    System.arraycopy(from, 0, to, 0, length);
  }

  static void copyInts(int[] from, int[] to, int length) {
    System.arraycopy(from, 0, to, 0, length);
  }

  static void run(int kind, boolean fails) throws CloneNotSupportedException {
    Object[] mixed = {"a", 1};
    switch (kind) {
      case 0 -> copyObjects(mixed, new Object[2], fails ? 3 : 2);
      case 1 -> copyObjects(mixed, new String[2], fails ? 2 : 1);
      case 2 -> copyObjects(fails ? null : mixed, mixed, 1);
      case 3 -> copyInts(new int[2], new int[2], fails ? -1 : 2);
      case 4 -> (fails ? new Plain() : new Copyable()).copy();
      default -> java.lang.reflect.Array.newInstance(String.class, fails ? -1 : 1);
    }
  }

  public static void main(String[] args) {
    for (int i = 0; i < 9000; i++) {
      try {
        run(i % 6, i >= 6000);
      } catch (RuntimeException | CloneNotSupportedException e) {
        StackTraceElement[] frames = e.getStackTrace();
        String text = e + " " + frames.length + " " + frames[0].getMethodName() + " " + frames[0].isNativeMethod() + " "
            + frames[1].getMethodName();
        if (i < 6006 || i >= 8994) System.out.println(text);
        Trace.add(text);
      }
    }
    Trace.print("all");
  }
}
