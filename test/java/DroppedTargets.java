import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;

/** Code that was compiled for a call site's target does not keep that once the site has another. */
public class DroppedTargets {
  static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(Object.class));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();

  static Object call() throws Throwable {
    return (Object) INVOKER.invokeExact();
  }

  static WeakReference<Object> useAndDrop() throws Throwable {
    Object payload = new Object();
    SITE.setTarget(MethodHandles.constant(Object.class, payload));
    for (int i = 0; i < 500; i++) call();
    SITE.setTarget(MethodHandles.constant(Object.class, null));
    return new WeakReference<>(payload);
  }

  public static void main(String[] args) throws Throwable {
    WeakReference<Object> payload = useAndDrop();
    // A compilation that is under way may hold it for a while.
    for (int i = 0; i < 200 && !payload.refersTo(null); i++, Thread.sleep(10)) System.gc();
    System.out.println(payload.refersTo(null));
  }
}
