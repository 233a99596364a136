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

  // CHECK-LABEL: graph Receivers::subjectFour
  // CHECK-NOT: Guard
  // CHECK: Phi {{(10[1-4] ){4} *v[0-9]+}}
  static int subjectFour(IntSupplier supplier) {
    return supplier.getAsInt();
  }

  abstract static class Shape {
    abstract int sides();
  }

  static class Quad extends Shape {
    @Override int sides() { return 44; }
  }

  static class Kite extends Quad {}

  static class Rhomb extends Quad {}

  // One test serves the classes that inherit a method.
  // CHECK-LABEL: graph Receivers::subjectInherited
  // CHECK: VirtualMethod
  // CHECK-NEXT: Equal {{.*}}Quad::sides
  // CHECK-NEXT: Guard
  // CHECK: Return 44
  static int subjectInherited(Shape shape) {
    return shape.sides();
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
    for (int i = 0; i < 3000; i++) subjectFour(SUPPLIERS[i % 4]);
    for (int i = 0; i < 3000; i++) subjectInherited(i % 2 == 0 ? new Kite() : new Rhomb());
    for (int i = 0; i < 3000; i++) subjectMany(SUPPLIERS[i % 6]);
    for (int i = 0; i < 3000; i++) subjectTypeTest(SUPPLIERS[i % 6]);
  }
}
