// flags: -XX:SharkPrintLLVM=*
public class WriteBarriers {
  Object first;
  Object second;

  // CHECK-LABEL: define {{.*}}WriteBarriers::subjectAdjacent
  // CHECK: store i8 1,
  // CHECK-NOT: store i8 1,
  void subjectAdjacent(Object value) {
    first = value;
    second = value;
  }

  // CHECK-LABEL: define {{.*}}WriteBarriers::subjectNew
  // CHECK-NOT: store i8 1,
  static WriteBarriers subjectNew(Object value) {
    WriteBarriers made = new WriteBarriers();
    made.first = value;
    return made;
  }

  // CHECK-LABEL: define {{.*}}WriteBarriers::subjectNull
  // CHECK-NOT: store i8 1,
  void subjectNull() {
    first = null;
  }

  // The second allocation may promote the first object.
  // CHECK-LABEL: define {{.*}}WriteBarriers::subjectAcrossAllocation
  // CHECK: store i8 1,
  static WriteBarriers subjectAcrossAllocation(int length) {
    WriteBarriers made = new WriteBarriers();
    made.first = new int[length];
    return made;
  }

  public static void main(String[] args) {
    WriteBarriers holder = new WriteBarriers();
    for (int i = 0; i < 3000; i++) holder.subjectAdjacent(args);
    for (int i = 0; i < 3000; i++) subjectNew(args);
    for (int i = 0; i < 3000; i++) holder.subjectNull();
    for (int i = 0; i < 3000; i++) subjectAcrossAllocation(i & 3);
  }
}
