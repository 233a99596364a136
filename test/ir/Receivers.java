import java.util.function.IntSupplier;

// off: -XX:-UseTypeProfile
public class Receivers {
  static final IntSupplier[] SUPPLIERS = {() -> 101, () -> 102, () -> 103, () -> 104, () -> 105, () -> 106};

  // CHECK-LABEL: graph Receivers::subjectOne
  // CHECK: ClassOf
  // CHECK: Guard
  // CHECK-NEXT: Return 101
  // OFF-LABEL: graph Receivers::subjectOne
  // OFF: SelectMethod
  static int subjectOne(IntSupplier supplier) {
    return supplier.getAsInt();
  }

  // CHECK-LABEL: graph Receivers::subjectTwo
  // CHECK-NOT: Call
  // CHECK: Phi {{10[12] 10[12]}}
  static int subjectTwo(IntSupplier supplier) {
    return supplier.getAsInt();
  }

  // CHECK-LABEL: graph Receivers::subjectMany
  // CHECK-NOT: Guard
  // CHECK: SelectMethod
  static int subjectMany(IntSupplier supplier) {
    return supplier.getAsInt();
  }

  // CHECK-LABEL: graph Receivers::subjectTypeTest
  // CHECK-NOT: Call
  // CHECK: InstanceOf {{.*}} supertypeSlot=
  static boolean subjectTypeTest(Object object) {
    return object instanceof IntSupplier;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectOne(SUPPLIERS[0]);
    for (int i = 0; i < 3000; i++) subjectTwo(SUPPLIERS[i % 2]);
    for (int i = 0; i < 3000; i++) subjectMany(SUPPLIERS[i % 6]);
    for (int i = 0; i < 3000; i++) subjectTypeTest(SUPPLIERS[i % 6]);
  }
}
