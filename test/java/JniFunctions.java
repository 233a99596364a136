import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;

/** JNI's functions, their failures included. The native half reports through {@link #note}. */
public class JniFunctions {
  interface Old {
    int VERSION = 1;
  }

  interface New extends Old {
    int VERSION = 2;
  }

  interface Named {
    default String name() {
      return "default";
    }
  }

  static class Base implements Named {
    volatile long wide = 1L << 40;
    static double shared = 0.5;
    private static final int VERSION = 0;

    String who(byte b, char c, float f, long j, boolean z) {
      return "base " + b + c + f + j + z;
    }
  }

  static class Derived extends Base implements New {
    @Override
    String who(byte b, char c, float f, long j, boolean z) {
      return "derived " + b + c + f + j + z;
    }
  }

  static void note(String what, Object value) {
    System.out.println(what + ": " + (value instanceof Throwable ? value.getClass() : value));
  }

  static void note(String what, long value) {
    System.out.println(what + ": " + value);
  }

  static native void calls(Base base);
  static native void members(Class<?> derived, Method method, Field field);
  static native void references(Object object);
  static native void arrays(int[] numbers, String[] names);
  static native void strings(String text);
  static native void buffers(ByteBuffer direct, ByteBuffer onHeap);
  static native void attach(Object lock);
  static native int registered();
  static native void register(boolean really);

  public static void main(String[] args) throws Exception {
    System.loadLibrary("JniFunctions");
    calls(new Derived());
    members(Derived.class, Object.class.getMethod("toString"), Base.class.getDeclaredField("wide"));
    references("kept");
    int[] numbers = {1, 2, 3};
    arrays(numbers, new String[1]);
    note("numbers", Arrays.toString(numbers));
    strings("a\0\u00e9\u20ac\ud83d\ude00");
    buffers(ByteBuffer.allocateDirect(5).put((byte) 7), ByteBuffer.allocate(5));

    Object lock = new Object();
    attach(lock);
    synchronized (lock) {
      note("detaching unlocks", true);
    }

    register(true);
    note("registered", registered());
    register(false);
    try {
      registered();
    } catch (UnsatisfiedLinkError e) {
      note("unregistered", e.getMessage());
    }
  }
}
