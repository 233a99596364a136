import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import support.Trace;

/** Methods, constructors, fields and arrays by reflection, before and after the library generates its accessors. */
public class ReflectiveCalls {
  interface Greeter {
    default String greet() {
      return "interface";
    }
  }

  static class Target implements Greeter {
    private long total;
    private final String name;
    static char letter = 'a';

    private Target(String name) {
      if (name == null) throw new IllegalStateException("no name");
      this.name = name;
    }

    private double widen(short s, int i, long l, float f, double d) {
      return total += s + i / s + l + (long) (f * d);
    }

    static byte narrow(boolean negate, char c) {
      return (byte) (negate ? -c : c);
    }

    @Override
    public String greet() {
      return name;
    }
  }

  static void call(Method method, Object receiver, Object... arguments) throws IllegalAccessException {
    try {
      Object result = method.invoke(receiver, arguments);
      Trace.add(result.getClass().getName());
      Trace.add(result.hashCode());
    } catch (InvocationTargetException e) {
      Trace.add(e.getCause());
    } catch (IllegalArgumentException | NullPointerException e) {
      // The generated accessors word their refusals differently.
      Trace.add(e.getClass().getName());
    }
  }

  static void arrays(int i) {
    try {
      Object ints = Array.newInstance(int.class, i % 5 - 1);
      Array.setShort(ints, 0, (short) -i);
      Array.set(ints, 1, i % 2 == 0 ? (Object) 'x' : (Object) 1L);
      Trace.add(Array.getLong(ints, 0) + Array.getLength(ints) + (Integer) Array.get(ints, 1));
      Trace.add(Array.newInstance(String[].class, 2, i % 3).getClass().getName());
      Trace.add(Array.getByte(ints, 0));
    } catch (RuntimeException e) {
      Trace.add(e.getClass().getName());
    }
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Constructor<Target> constructor = Target.class.getDeclaredConstructor(String.class);
    Method widen =
        Target.class.getDeclaredMethod("widen", short.class, int.class, long.class, float.class, double.class);
    Method narrow = Target.class.getDeclaredMethod("narrow", boolean.class, char.class);
    Method greet = Greeter.class.getMethod("greet");
    Field total = Target.class.getDeclaredField("total");
    Field letter = Target.class.getDeclaredField("letter");
    Field name = Target.class.getDeclaredField("name");
    name.setAccessible(true);

    for (int i = 0; i < 1500; i++) {
      Target target = constructor.newInstance("first");
      call(widen, target, (byte) (i % 4), 'c', i, 2L, 0.5f);
      call(narrow, null, i % 2 == 0, (char) (i * 99));
      name.set(target, "second");
      call(greet, i % 2 == 0 ? target : new Greeter() {});
      total.setInt(target, (int) total.getLong(target) + 1);
      letter.setChar(null, (char) (letter.getInt(null) + 1));
      Trace.add(target.total + Target.letter);
      if (i % 100 > 1) continue;
      call(widen, target, 1, 1, 1, 1, 1);
      call(narrow, null, true);
      call(narrow, null, null, 'c');
      call(greet, "not a greeter");
      call(greet, null);
      try {
        constructor.newInstance((Object) null);
      } catch (InvocationTargetException e) {
        Trace.add(e.getCause());
      }
    }
    Trace.print("members");
    for (int i = 0; i < 1000; i++) arrays(i);
    Trace.print("arrays");
  }
}
