// since: 21
// javac: -XDstringConcat=indyWithConstants
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import support.Trace;

/** Patterns, and what the newer library asks of the VM about classes and frames. */
public class NewLanguage {
  sealed interface Shape permits Dot, Pair, Color {}

  record Dot(int x, double y) implements Shape {}

  record Pair(Shape left, Shape right) implements Shape {}

  enum Color implements Shape { RED, GREEN }

  static class Base {
    int start = 7;
  }

  protected static final class Saved extends Base implements Serializable {
    private static final long serialVersionUID = 1;
    long kept = 9;
  }

  static int weigh(Shape shape) {
    return switch (shape) {
      case null -> -1;
      case Dot(int x, double y) when x > y -> x;
      case Dot dot -> (int) dot.y();
      case Pair(Dot(var x, var y), Shape right) -> x + weigh(right);
      case Pair(Shape left, Shape right) -> 2 * weigh(left) - weigh(right);
      case Color.RED -> 100;
      case Color.GREEN -> 200;
    };
  }

  static void patterns() {
    Shape[] shapes = {new Dot(3, 1), new Dot(1, 5), new Pair(new Dot(2, 2), Color.RED), new Pair(Color.GREEN, null)};
    for (int i = 0; i < 20_000; i++) Trace.add(weigh(shapes[i < 15_000 ? i % 2 : i % 4]));
    Trace.print("patterns");
  }

  static void classes() {
    Runnable hidden = () -> {};
    for (Class<?> type : List.of(int.class, void.class, int[][].class, Saved.class, Saved[].class, Shape.class,
        Color.class, Object.class, hidden.getClass())) {
      System.out.println(type.getModifiers() + " " + type.accessFlags() + " " + type.isPrimitive() + " "
          + type.isInterface() + " " + type.isArray() + " " + type.getSigners());
    }
    System.out.println(Saved.class.getProtectionDomain() == NewLanguage.class.getProtectionDomain());
    System.out.println(System.getProperty("java.vm.specification.version"));
  }

  static final class Definer extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }

    void tryVersion(byte[] bytes, int major) {
      bytes[4] = 0;
      bytes[5] = 0;
      bytes[7] = (byte) major;
      try {
        System.out.println(define(bytes));
      } catch (UnsupportedClassVersionError e) {
        System.out.println(e);
      }
    }
  }

  static void versions() throws Exception {
    byte[] bytes = NewLanguage.class.getResourceAsStream("NewLanguage$Base.class").readAllBytes();
    for (int major : new int[] {61, 65, 66, 69, 70}) new Definer().tryVersion(bytes, major);
  }

  /** Renames the field in one class's constant pool. */
  static void missingField() throws Exception {
    byte[] bytes = NewLanguage.class.getResourceAsStream("NewLanguage$Reader.class").readAllBytes();
    bytes[new String(bytes, "ISO-8859-1").indexOf("separator")] = 'x';
    try {
      new Definer().define(bytes).getConstructor().newInstance();
    } catch (InvocationTargetException e) {
      System.out.println(e.getCause());
    }
  }

  public static class Reader {
    final String text = java.io.File.separator;
  }

  static int divide(int a, byte b) {
    return a / b;
  }

  static void reflection() throws Exception {
    Method divide = NewLanguage.class.getDeclaredMethod("divide", int.class, byte.class);
    for (int i = 0; i < 3000; i++) {
      try {
        Trace.add((Integer) divide.invoke(null, i, i == 2900 ? "wrong" : (Object) (byte) (i < 2800 ? 3 : i)));
      } catch (InvocationTargetException e) {
        Trace.add(e.getCause());
      } catch (IllegalArgumentException e) {
        Trace.add(e);
      }
    }
    Trace.print("reflection");
    System.out.println(Class.class.getMethod("forName", String.class).invoke(null, "NewLanguage$Dot"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Saved saved = new Saved();
    saved.start = 1;
    saved.kept = 2;
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(saved);
    }
    Saved copy = (Saved) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    System.out.println(copy.start + " " + copy.kept);
  }

  static void frames(int depth) {
    if (depth > 0) {
      frames(depth - 1);
      return;
    }
    StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    walker.forEach(frame ->
        Trace.add(frame + frame.getDescriptor() + frame.getByteCodeIndex() + frame.getMethodType()));
    Trace.add(walker.getCallerClass().getName());
    for (int estimate = 1; estimate < 5; estimate++) {
      Trace.add((long) StackWalker.getInstance(Set.of(), estimate).walk(frames -> frames.count()));
    }
  }

  public static void main(String[] args) throws Exception {
    patterns();
    classes();
    versions();
    missingField();
    reflection();
    for (int depth = 0; depth < 70; depth += 1 + depth / 10) frames(depth);
    Trace.print("frames");
  }
}
