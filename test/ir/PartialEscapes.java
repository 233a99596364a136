// off: -XX:-PartialEscapeAnalysis
import java.lang.ref.WeakReference;

public class PartialEscapes {
  record Key(int number, Object name) {}

  static final class Cell {
    int number;
  }

  static Object kept;
  static volatile int fence;

  // CHECK-LABEL: graph PartialEscapes::subjectMiss
  // CHECK-NOT: New
  // CHECK: Branch
  // CHECK-COUNT-2: New <PartialEscapes$Key>
  // CHECK-NOT: New
  // OFF-LABEL: graph PartialEscapes::subjectMiss
  // OFF: New
  // OFF: Branch
  static int subjectMiss(int x) {
    Key key = new Key(x, new Key(x + 1, null));
    if (key.number() % 8 != 0) return key.number();
    kept = key;
    return 0;
  }

  // CHECK-LABEL: graph PartialEscapes::subjectArguments
  // CHECK-NOT: NewArray
  // CHECK: Branch
  // CHECK: NewArray
  // CHECK-COUNT-2: StoreElement
  // CHECK: Publish
  // OFF-LABEL: graph PartialEscapes::subjectArguments
  // OFF: NewArray
  // OFF: Branch
  static int subjectArguments(int x, Object name) {
    Object[] arguments = {name, "constant"};
    if (x % 8 != 0) return arguments[0] == null ? 0 : 1;
    kept = arguments;
    return 2;
  }

  // No index is within an empty array.
  // CHECK-LABEL: graph PartialEscapes::subjectEmpty
  // CHECK-NOT: NewArray
  // CHECK: Return
  static int subjectEmpty(int x) {
    return sum(new int[0], x / 4000);
  }

  static int sum(int[] numbers, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += numbers[i];
    return total;
  }

  // The paths join, and it is still needed.
  // CHECK-LABEL: graph PartialEscapes::subjectUsedAfter
  // CHECK: New
  // CHECK: Branch
  // CHECK-NOT: New
  static int subjectUsedAfter(int x) {
    int[] cell = {x};
    Key key = new Key(x, cell);
    if (x % 8 == 0) kept = key;
    Thread.yield();
    return key.number();
  }

  // Each round of the loop would make a copy of its own.
  // CHECK-LABEL: graph PartialEscapes::subjectLoop
  // CHECK: New
  // CHECK: Branch
  // CHECK-NOT: New
  static void subjectLoop(int x) {
    Key key = new Key(x, null);
    for (int i = 0; i < 3; i++) {
      if ((x + i) % 32 == 0) kept = key;
    }
  }

  // The field's store must still come before the object's.
  // CHECK-LABEL: graph PartialEscapes::subjectFenced
  // CHECK: Branch
  // CHECK: New
  // CHECK: StoreField
  // CHECK: Publish
  // CHECK: StoreField
  static void subjectFenced(int x) {
    Cell cell = new Cell();
    cell.number = x;
    fence = x;
    if (x % 8 == 0) kept = cell;
  }

  // A collection may clear it.
  // CHECK-LABEL: graph PartialEscapes::subjectWeak
  // CHECK: New <java.lang.ref.WeakReference>
  // CHECK: Call
  static boolean subjectWeak(Object referent) {
    WeakReference<Object> weak = new WeakReference<>(referent);
    Thread.yield();
    return weak.get() == null;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectMiss(i);
    for (int i = 0; i < 3000; i++) subjectArguments(i, args);
    for (int i = 0; i < 3000; i++) sum(new int[2], 2);
    for (int i = 0; i < 3000; i++) subjectEmpty(i);
    for (int i = 0; i < 3000; i++) subjectUsedAfter(i);
    for (int i = 0; i < 3000; i++) subjectLoop(i);
    for (int i = 0; i < 3000; i++) subjectFenced(i);
    for (int i = 0; i < 3000; i++) subjectWeak(args);
  }
}
