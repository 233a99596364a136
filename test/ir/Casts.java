// off: -XX:-UseTypeProfile
public class Casts {
  interface Shape {
    int sides();
  }

  record Triangle() implements Shape {
    @Override public int sides() { return 33; }
  }

  record Square() implements Shape {
    @Override public int sides() { return 44; }
  }

  static int sidesOf(Shape shape) {
    return shape.sides();
  }

  // The call in sidesOf has had both classes, but this cast only one.
  // CHECK-LABEL: graph Casts::subjectOneClass
  // CHECK-NOT: InstanceOf
  // CHECK: ClassOf
  // CHECK-NOT: {{InstanceOf|Phi}}
  // CHECK: Return 33
  // OFF-LABEL: graph Casts::subjectOneClass
  // OFF: InstanceOf
  static int subjectOneClass(Object object) {
    return sidesOf((Shape) object);
  }

  // CHECK-LABEL: graph Casts::subjectNever
  // CHECK-NOT: InstanceOf
  // CHECK: Return 0
  static boolean subjectNever(Object object) {
    return object instanceof Shape;
  }

  // CHECK-LABEL: graph Casts::subjectTwoClasses
  // CHECK-NOT: Guard
  // CHECK: InstanceOf
  static Shape subjectTwoClasses(Object object) {
    return (Shape) object;
  }

  // CHECK-LABEL: graph Casts::subjectOrNull
  // CHECK-NOT: Guard
  // CHECK: InstanceOf
  static Shape subjectOrNull(Object object) {
    return (Shape) object;
  }

  public static void main(String[] args) {
    Shape[] shapes = {new Triangle(), new Square()};
    for (int i = 0; i < 3000; i++) sidesOf(shapes[i % 2]);
    for (int i = 0; i < 3000; i++) subjectOneClass(shapes[0]);
    for (int i = 0; i < 3000; i++) subjectNever("text");
    for (int i = 0; i < 3000; i++) subjectTwoClasses(shapes[i % 2]);
    for (int i = 0; i < 3000; i++) subjectOrNull(i % 2 == 0 ? null : shapes[0]);
  }
}
