import java.util.function.IntUnaryOperator;

/**
 * Each subject depends on one thing in a class of its own, which a test changes by editing the line that names it.
 */
public class Dependents {
  static int subjectAlone(int x) {
    return x * 3;
  }

  static int subjectCallee(int x) {
    return Callee.twice(x);
  }

  static int subjectLayout(Derived derived) {
    return derived.own + 1;
  }

  static int subjectConstant(int x) {
    return x + Constants.NUMBER;
  }

  static int subjectSupertype() {
    return Constants.THING instanceof Runnable ? 1 : 2;
  }

  static int subjectOverride(Shape shape) {
    return shape.sides();
  }

  static int subjectLambda(IntUnaryOperator operator, int x) {
    return operator.applyAsInt(x);
  }

  static int subjectVolatile(Flag flag) {
    return flag.value + 1;
  }

  public static void main(String[] args) {
    int[] sums = new int[8];
    Derived derived = new Derived();
    Shape shape = new Square();
    IntUnaryOperator lambda = Lambdas.make();
    Flag flag = new Flag();
    for (int i = 0; i < 1000; i++) {
      sums[0] += subjectAlone(i);
      sums[1] += subjectCallee(i);
      sums[2] += subjectLayout(derived);
      sums[3] += subjectConstant(i);
      sums[4] += subjectSupertype();
      sums[5] += subjectOverride(shape);
      sums[6] += subjectLambda(lambda, i);
      sums[7] += subjectVolatile(flag);
    }
    for (int sum : sums) System.out.println(sum);
  }

  static class Callee {
    static int twice(int x) {
      return x + x; // Callee: s/x + x/x + 1/
    }
  }

  static class Base {
    int inherited = 5; // Layout: s/int inherited = 5/int inherited = 5, more = 6, yetMore = 7/
  }

  static class Derived extends Base {
    int own = 11;
  }

  static class Constants {
    static final int NUMBER = Source.number();
    static final Object THING = new Thing();
  }

  static class Source {
    static int number() {
      return 40; // Constant: s/40/41/
    }
  }

  static class Thing extends Ancestor {}

  static class Ancestor { // Supertype: s/Ancestor/Ancestor implements Runnable/
    public void run() {}
  }

  static class Shape {
    int sides() {
      return 0;
    }
  }

  static class Polygon extends Shape {
    int corners() { // Override: s/corners/sides/
      return 4;
    }
  }

  static class Square extends Polygon {}

  static class Lambdas {
    static IntUnaryOperator make() {
      return x -> x + 2; // Lambda: s/x + 2/x - 2/
    }
  }

  static class Flag {
    int value = 3; // Volatile: s/int/volatile int/
  }
}
