import java.io.Serializable;
import support.Trace;

/** instanceof, checkcast and array stores, between classes, deep hierarchies, interfaces and arrays. */
public class TypeChecks {
  interface Top {}
  interface Left extends Top {}
  interface Right extends Top {}
  static class C0 {}
  static class C1 extends C0 implements Left {}
  static class C2 extends C1 {}
  static class C3 extends C2 {}
  static class C4 extends C3 {}
  static class C5 extends C4 {}
  static class C6 extends C5 {}
  static class C7 extends C6 implements Right {}
  static class C8 extends C7 {}
  static class C9 extends C8 {}
  static final class Deep extends C9 implements Cloneable {}
  static final class Cousin extends C8 {}

  static int bits(boolean... tests) {
    int bits = 0;
    for (boolean test : tests) bits = bits * 2 + (test ? 1 : 0);
    return bits;
  }

  static int instanceOf(Object o) {
    return bits(o instanceof C0, o instanceof C2, o instanceof C7, o instanceof C9, o instanceof Deep,
        o instanceof Top, o instanceof Left, o instanceof Right, o instanceof Cloneable, o instanceof Serializable,
        o instanceof Object[], o instanceof Object[][], o instanceof C1[], o instanceof C9[], o instanceof Top[],
        o instanceof Top[][], o instanceof Cloneable[], o instanceof int[], o instanceof int[][], o instanceof byte[],
        o instanceof boolean[], o instanceof String);
  }

  static Object cast(Object o, int to) {
    return switch (to) {
      case 0 -> (C1) o;
      case 1 -> (C9) o;
      case 2 -> (Deep) o;
      case 3 -> (Right) o;
      case 4 -> (Object[]) o;
      case 5 -> (Top[]) o;
      case 6 -> (int[]) o;
      default -> (Right) (C2) (Left) o;
    };
  }

  static void store(Object[] array, Object value) {
    array[0] = value;
  }

  static int byReflection(Class<?> type, Object o) {
    return bits(type.isInstance(o), o != null && type.isAssignableFrom(o.getClass()), Right.class.isInstance(o),
        o != null && o.getClass() == Deep.class, type.isArray(), type.isInterface(), type.isPrimitive());
  }

  static int relate(Class<?> type, Class<?> other) {
    return bits(type.isAssignableFrom(other), type.getSuperclass() == other, type.getSuperclass() == null,
        type.isHidden()) + 16 * type.getModifiers();
  }

  public static void main(String[] args) {
    Runnable lambda = () -> {};
    Class<?>[] types = {
      Deep.class, C9.class, Object.class, Right.class, Top.class, int.class, long.class, int[].class, Deep[].class,
      Top[].class, Object[].class, Cloneable.class, void.class, Runnable.class, lambda.getClass(), null,
    };
    for (int i = 0; i < 6000; i++) {
      try {
        Trace.add(relate(types[i % (types.length - 1)], types[i / 15 % (types.length - (i < 5000 ? 1 : 0))]));
      } catch (NullPointerException e) {
        Trace.add(-1);
      }
    }
    Trace.print("classes");
    Object[][] arrays = {
      new Object[1], new C0[1], new C1[1], new C9[1], new Deep[1], new Top[1], new Right[1], new Cloneable[1],
      new Serializable[1], new Object[1][], new Top[1][], new C1[1][], new int[1][], new String[1],
    };
    Object[] values = {
      new Deep(), null, new Object(), new C0(), new C1(), new C6(), new C7(), new C9(), new Cousin(), "text",
      new int[0], new byte[0], new boolean[0], new Object[0], new Deep[0], new Left[0], new int[0][], new C2[0][],
      new Right[0][][],
    };
    for (int i = 0; i < 8000; i++) Trace.add(instanceOf(values[i < 4000 ? 0 : i % values.length]));
    Trace.print("instanceof");
    for (int i = 0; i < 7000; i++) {
      Object value = values[i < 4000 ? 0 : i % values.length];
      try {
        Trace.add(cast(value, i % (i < 4000 ? 4 : 8)) == value);
      } catch (ClassCastException e) {
        Trace.add(e);
      }
    }
    Trace.print("checkcast");
    for (int i = 0; i < 8000; i++) {
      Object[] array = arrays[i < 4000 ? 0 : i < 5000 ? 1 : i % arrays.length];
      Object value = values[i < 5000 ? 0 : i % values.length];
      try {
        store(array, value);
      } catch (ArrayStoreException e) {
        Trace.add(e);
      }
      Trace.add(array[0] == value);
    }
    Trace.print("aastore");
    for (int i = 0; i < 5000; i++) {
      Trace.add(byReflection(arrays[i % arrays.length].getClass().getComponentType(), values[i % values.length]));
    }
    Trace.print("Class");
  }
}
