import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.function.IntSupplier;
import support.Trace;

/** A first override is linked, or a call site gets a new target, under running code that took neither for possible. */
public class FalseAssumptions {
  static final int HOT = 20_000;
  static Object garbage;

  /** By its name, so that nothing links the class sooner. */
  static Object make(String name) {
    try {
      return Class.forName("FalseAssumptions$" + name).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static class Plain implements IntSupplier {
    @Override
    public int getAsInt() {
      return 1;
    }

    int recursive() {
      return 1;
    }

    int spinning() {
      return 1;
    }

    int early() {
      return 1;
    }
  }

  static class Between extends Plain {}

  static class Direct extends Between {
    @Override
    public int getAsInt() {
      return 1000;
    }
  }

  static class Recursive extends Plain {
    @Override
    int recursive() {
      return 1000;
    }
  }

  static class Spinning extends Plain {
    @Override
    int spinning() {
      return 0;
    }
  }

  /** Its initialiser makes an instance of its subclass, while that has only begun to be initialised. */
  static class Parent extends Plain {
    static final int SEEN = callEarly(new Child());
  }

  static class Child extends Parent {
    @Override
    int early() {
      return 1000;
    }
  }

  static Plain current = new Plain();

  /** It has called with every argument, so compiled code goes on after the call that links a class. */
  static void become(String name) {
    current = (Plain) make(name);
  }

  static int afterCall(String name) {
    int sum = current.getAsInt();
    become(name);
    IntSupplier supplier = current;
    return sum + current.getAsInt() + supplier.getAsInt();
  }

  static int descend(Plain plain, int depth, String name) {
    if (depth == 0) return plain.recursive();
    become(name);
    return plain.recursive() + descend(current, depth - 1, name);
  }

  static int callEarly(Plain plain) {
    return plain.early();
  }

  static volatile Plain shared = new Plain();
  static volatile int rounds;

  static void spin() {
    while (shared.spinning() != 0) {
      garbage = new int[4];
      rounds++;
    }
  }

  static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();
  static final MutableCallSite OTHER = new MutableCallSite(MethodHandles.constant(int.class, 1));

  static int retarget(MutableCallSite site, MethodHandle target) throws Throwable {
    int before = (int) INVOKER.invokeExact();
    site.setTarget(target);
    return 100 * before + (int) INVOKER.invokeExact();
  }

  static final MethodHandle ONE = MethodHandles.constant(int.class, 1);
  static final MutableCallSite RACED = new MutableCallSite(ONE);
  static final MethodHandle RACED_INVOKER = RACED.dynamicInvoker();
  static volatile MutableCallSite watched = RACED;
  static volatile int lags;

  /** Gives 1 if it sees a new target, and then calls the old one. It has no branch at which to leave the code. */
  static int lag() throws Throwable {
    int hasChanged = Integer.signum(System.identityHashCode(watched.getTarget()) ^ System.identityHashCode(ONE));
    rounds++;
    return hasChanged & (int) RACED_INVOKER.invokeExact();
  }

  static void watch() {
    try {
      while (!Thread.interrupted()) lags += lag();
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] args) throws Throwable {
    for (int i = 0; i <= HOT; i++) Trace.add(afterCall(i < HOT ? "Plain" : "Direct"));
    current = new Plain();
    for (int i = 0; i < HOT; i++) Trace.add(descend(current, i % 8 != 0 ? 0 : 7, "Plain"));
    Trace.add(descend(current, 7, "Recursive"));
    for (int i = 0; i < HOT; i++) Trace.add(callEarly(current));
    make("Child");
    Trace.add(Parent.SEEN);
    Trace.print("overrides");

    Thread spinner = new Thread(FalseAssumptions::spin);
    spinner.start();
    while (rounds < 5 * HOT) Thread.yield();
    shared = (Plain) make("Spinning");
    spinner.join();

    for (int change = 2; change < 8; change++) {
      MethodHandle target = MethodHandles.constant(int.class, change);
      for (int i = 0; i <= HOT / 4; i++) Trace.add(retarget(i < HOT / 4 ? OTHER : SITE, target));
    }
    Trace.print("call sites");

    MethodHandle zero = MethodHandles.constant(int.class, 0);
    zero.hashCode();
    Thread watcher = new Thread(FalseAssumptions::watch);
    rounds = 0;
    watcher.start();
    while (rounds < 5 * HOT) Thread.yield();
    RACED.setTarget(zero);
    watcher.interrupt();
    watcher.join();
    System.out.println(lags);
  }
}
