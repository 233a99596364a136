// flags: -Djdk.reflect.useNativeAccessorOnly=true
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a class initialiser left on the stack is not kept alive by the frames that are built over it. */
public class StaleInitializer {
  static final int COUNT = 60;
  static final List<WeakReference<Object>> watched = new ArrayList<>();

  static class Litterer {
    static {
      Object[] arguments = new Object[COUNT];
      for (int i = 0; i < COUNT; i++) watched.add(new WeakReference<>(arguments[i] = new Object()));
      try {
        take.invoke(null, arguments);
      } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
      }
      Arrays.fill(arguments, null);
    }

    static void touch() {}
  }

  static Method take;
  static Method collectBelow;

  static void take(
      Object a0, Object a1, Object a2, Object a3, Object a4, Object a5, Object a6, Object a7, Object a8, Object a9,
      Object a10, Object a11, Object a12, Object a13, Object a14, Object a15, Object a16, Object a17, Object a18,
      Object a19, Object a20, Object a21, Object a22, Object a23, Object a24, Object a25, Object a26, Object a27,
      Object a28, Object a29, Object a30, Object a31, Object a32, Object a33, Object a34, Object a35, Object a36,
      Object a37, Object a38, Object a39, Object a40, Object a41, Object a42, Object a43, Object a44, Object a45,
      Object a46, Object a47, Object a48, Object a49, Object a50, Object a51, Object a52, Object a53, Object a54,
      Object a55, Object a56, Object a57, Object a58, Object a59) {}

  /** Each reflective call adds native frames, parts of which are never written. Since JDK 18 that takes the flag. */
  static void collectBelow(int calls) throws ReflectiveOperationException {
    if (calls == 0) {
      System.gc();
    } else {
      collectBelow.invoke(null, calls - 1);
    }
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    take = StaleInitializer.class.getDeclaredMethod("take", MethodType.genericMethodType(COUNT).parameterArray());
    collectBelow = StaleInitializer.class.getDeclaredMethod("collectBelow", int.class);
    // Loading and linking would overwrite the stack, so they are done first.
    collectBelow(2);
    Litterer.touch();
    collectBelow(6);
    long kept = watched.stream().filter(reference -> !reference.refersTo(null)).count();
    System.out.println("nearly all are gone: " + (kept <= 3));
  }
}
