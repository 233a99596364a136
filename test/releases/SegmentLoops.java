// since: 21
// flags: -XX:SharkPrintLLVM=* -XX:SharkPrintGraph=none
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A loop vectorises only if every check has left it. */
public class SegmentLoops {
// CHECK-LABEL: define {{.*}}subjectByIndex
// CHECK: add <{{.*}} x i32>
  static int subjectByIndex(MemorySegment segment, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += segment.getAtIndex(JAVA_INT, i);
    return sum;
  }

// CHECK-LABEL: define {{.*}}subjectByOffset
// CHECK: store <{{.*}} x i32>
  static void subjectByOffset(MemorySegment segment) {
    for (long at = 0; at < segment.byteSize(); at += 4) segment.set(JAVA_INT, at, segment.get(JAVA_INT, at) + 1);
  }

// CHECK-LABEL: define {{.*}}subjectOnHeap
// CHECK: store <{{.*}} x i32>
  static void subjectOnHeap(MemorySegment segment, int count) {
    for (int i = 0; i < count; i++) segment.setAtIndex(JAVA_INT, i, i);
  }

  public static void main(String[] args) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment segment = arena.allocate(400, 4);
      for (int i = 0; i < 400; i++) subjectByIndex(segment, 100);
      for (int i = 0; i < 400; i++) subjectByOffset(segment);
    }
    for (int i = 0; i < 400; i++) subjectOnHeap(MemorySegment.ofArray(new int[100]), 100);
  }
}
