import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import support.Trace;

/** Method handles that are constants, that vary, and whose call site is retargeted under compiled code. */
public class HotMethodHandles {
  static final MethodHandle DIVIDE;
  static final MethodHandle NEGATE;
  static final MethodHandle SCALE;
  static final MethodHandle LENGTH;
  static final MethodHandle MAKE;
  static final MethodHandle COMBINED;
  static final VarHandle FACTOR;
  static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
  static final MutableCallSite SITE = new MutableCallSite(methodType(int.class, int.class));
  static final MethodHandle THROUGH_SITE = SITE.dynamicInvoker();

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      Class<?> self = HotMethodHandles.class;
      DIVIDE = lookup.findStatic(self, "divide", methodType(int.class, int.class, int.class));
      NEGATE = lookup.findStatic(self, "negate", methodType(int.class, int.class));
      SCALE = lookup.findVirtual(self, "scale", methodType(double.class, long.class, float.class));
      LENGTH = lookup.findVirtual(CharSequence.class, "length", methodType(int.class));
      MAKE = lookup.findConstructor(self, methodType(void.class, int.class));
      FACTOR = lookup.findVarHandle(self, "factor", int.class);
      MethodHandle guarded = MethodHandles.catchException(MethodHandles.insertArguments(DIVIDE, 0, 1000),
          ArithmeticException.class, MethodHandles.dropArguments(NEGATE, 0, ArithmeticException.class));
      COMBINED = MethodHandles.filterReturnValue(guarded, NEGATE);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  int factor;

  HotMethodHandles(int factor) {
    this.factor = factor;
  }

  static int divide(int a, int b) {
    return a / b;
  }

  static int negate(int a) {
    return ~a;
  }

  double scale(long a, float b) {
    return factor * a + b;
  }

  static void constants(int i, boolean late) throws Throwable {
    HotMethodHandles made = (HotMethodHandles) MAKE.invokeExact(i);
    HotMethodHandles other = !late || i % 2 == 0 ? made : i % 7 == 0 ? null : new HotMethodHandles(2) {
      @Override
      double scale(long a, float b) {
        return -super.scale(a, b);
      }
    };
    Trace.add((int) COMBINED.invokeExact(late ? i % 3 : 7));
    CharSequence text = late ? new StringBuilder("built") : "text";
    Trace.add((int) LENGTH.invokeExact(text));
    Trace.add((int) FACTOR.getAndAdd(made, 2) + (FACTOR.compareAndSet(made, i + 2, 9) ? made.factor : 0));
    Trace.add((double) SCALE.invokeExact(other, 1L << 35, 0.5f));
    Trace.add((int) DIVIDE.invokeExact(i, late ? i % 5 : 3));
    Trace.add((int) ELEMENT.getVolatile(new int[] {4, 5}, late ? i % 3 : 1));
  }

  static int varying(MethodHandle handle, int i) throws Throwable {
    return (int) handle.invokeExact(i);
  }

  /** The target changes while the loop that inlined it is running. */
  static long retargeted() throws Throwable {
    long sum = 0;
    for (int i = 0; i < 30000; i++) {
      if (i % 10000 == 0) SITE.setTarget(i == 10000 ? COMBINED : NEGATE);
      sum = sum * 3 + (int) THROUGH_SITE.invokeExact(i);
    }
    return sum;
  }

  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < 5000; i++) {
      try {
        constants(i, i > 4000);
      } catch (RuntimeException e) {
        Trace.add(e);
      }
    }
    Trace.print("constants");
    MethodHandle[] handles = {NEGATE, COMBINED, DIVIDE, null};
    for (int i = 0; i < 5000; i++) {
      try {
        Trace.add(varying(handles[i < 4500 ? 0 : i % 4], i));
      } catch (WrongMethodTypeException | NullPointerException e) {
        Trace.add(e);
      }
    }
    Trace.print("varying");
    for (int i = 0; i < 500; i++) Trace.add((long) NEGATE.invoke(Integer.valueOf(i)));
    Trace.print("converted");
    System.out.println(retargeted());
  }
}
