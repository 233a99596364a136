// off: -XX:-UseAssumptions
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.function.IntSupplier;

public class Assumptions {
  static class Cell implements IntSupplier {
    int value = 3;
    Cell next = this;

    @Override
    public int getAsInt() {
      return value;
    }
  }

  static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 4));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();
  static Object kept;

  // CHECK-LABEL: graph Assumptions::subjectArgument
  // CHECK-NOT: {{ClassOf|IsStale|Call}}
  // CHECK: Return
  // OFF-LABEL: graph Assumptions::subjectArgument
  // OFF: ClassOf
  static int subjectArgument(Cell cell) {
    IntSupplier supplier = cell;
    return cell.getAsInt() + supplier.getAsInt();
  }

  // CHECK-LABEL: graph Assumptions::subjectLoaded
  // CHECK-NOT: ClassOf
  // CHECK: IsStale
  // CHECK-NOT: {{ClassOf|IsStale}}
  // CHECK: NewArray
  // CHECK: IsStale
  // CHECK-NOT: {{ClassOf|IsStale}}
  // CHECK: Return
  static int subjectLoaded(Cell cell) {
    kept = new int[cell.next.getAsInt() + cell.next.next.getAsInt()];
    return cell.next.next.next.getAsInt();
  }

  // The allocation moves to after the first test.
  // CHECK-LABEL: graph Assumptions::subjectSunk
  // CHECK: IsStale
  // CHECK: New <
  // CHECK: IsStale
  // CHECK: Return
  static int subjectSunk(Cell cell, int i) {
    Object made = new Object();
    int sum = cell.next.getAsInt();
    if (i % 2 == 0) return sum;
    kept = made;
    return sum + cell.next.next.getAsInt();
  }

  // CHECK-LABEL: graph Assumptions::subjectSite
  // CHECK-NOT: LoadField
  // CHECK: Return
  // OFF-LABEL: graph Assumptions::subjectSite
  // OFF: ordering=opaque
  // OFF-NEXT: Equal
  // OFF-NEXT: Guard
  // OFF-NOT: ordering=opaque
  // OFF: Return
  static int subjectSite() throws Throwable {
    return (int) INVOKER.invokeExact() + (int) INVOKER.invokeExact();
  }

  public static void main(String[] args) throws Throwable {
    Cell cell = new Cell();
    long sum = 0;
    for (int i = 0; i < 50_000; i++) sum += subjectArgument(cell);
    for (int i = 0; i < 50_000; i++) sum += subjectLoaded(cell);
    for (int i = 0; i < 50_000; i++) sum += subjectSunk(cell, i);
    for (int i = 0; i < 50_000; i++) sum += subjectSite();
    System.out.println(sum);
  }
}
