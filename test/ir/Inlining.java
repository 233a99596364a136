import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.util.function.IntUnaryOperator;

// off: -XX:-Inline
public class Inlining {
  static final VarHandle COUNT;
  static final MethodHandle CHAIN;
  static final MethodHandle SITE;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      COUNT = lookup.findVarHandle(Inlining.class, "count", int.class);
      MethodHandle times = lookup.findStatic(Inlining.class, "times", MethodType.methodType(int.class, int.class));
      CHAIN = MethodHandles.filterReturnValue(times, times);
      SITE = new MutableCallSite(times).dynamicInvoker();
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  int count;

  static int times(int x) {
    return x * 77;
  }

  // CHECK-LABEL: graph Inlining::subjectLambda
  // CHECK-NOT: {{Call|New}}
  // CHECK: Multiply
  // CHECK-NOT: Call
  // OFF-LABEL: graph Inlining::subjectLambda
  // OFF: Call
  static int subjectLambda(int x, int y) {
    IntUnaryOperator scale = z -> z * y;
    return scale.applyAsInt(x);
  }

  // CHECK-LABEL: graph Inlining::subjectVarHandle
  // CHECK-NOT: Call
  // CHECK: FetchAndAdd
  // CHECK-NOT: Call
  static int subjectVarHandle(Inlining target) {
    return (int) COUNT.getAndAdd(target, 1);
  }

  // CHECK-LABEL: graph Inlining::subjectChain
  // CHECK-NOT: Call
  // CHECK: Multiply {{.*}} 5929
  // CHECK-NOT: Call
  static int subjectChain(int x) throws Throwable {
    return (int) CHAIN.invokeExact(x);
  }

  // CHECK-LABEL: graph Inlining::subjectCallSite
  // CHECK: Multiply {{.*}} 77
  static int subjectCallSite(int x) throws Throwable {
    return (int) SITE.invokeExact(x);
  }

  // CHECK-LABEL: graph Inlining::subjectRecursion
  // CHECK-COUNT-4: Call <Inlining::subjectRecursion>
  static int subjectRecursion(int n) {
    return n < 2 ? n : subjectRecursion(n - 1) + subjectRecursion(n - 2);
  }

  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < 3000; i++) subjectLambda(i, i);
    for (int i = 0; i < 3000; i++) subjectVarHandle(new Inlining());
    for (int i = 0; i < 3000; i++) subjectChain(i);
    for (int i = 0; i < 3000; i++) subjectCallSite(i);
    subjectRecursion(20);
  }
}
