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
    for (int i = 0; i < 3000; i++) subjectUsedAfter(i);
    for (int i = 0; i < 3000; i++) subjectLoop(i);
    for (int i = 0; i < 3000; i++) subjectFenced(i);
    for (int i = 0; i < 3000; i++) subjectWeak(args);
  }
}
