import support.Trace;

/** Call sites that see one receiver class, then two, then many, some of them loaded only after compilation. */
public class ChangingReceivers {
  interface Shape {
    int area();

    default int sides() {
      return secret() + 1;
    }

    private int secret() {
      return area() % 5;
    }
  }

  interface Round extends Shape {
    @Override
    default int sides() {
      return -Shape.super.sides();
    }
  }

  interface Named {
    Object name();
  }

  abstract static class Base implements Shape, Named {
    int size = 3;

    @Override
    public Object name() {
      return "base";
    }

    int grow() {
      return size++ & 15;
    }

    private int own() {
      return 1;
    }
  }

  static class Square extends Base {
    @Override public int area() { return size * size; }
  }

  static class SameAsSquare extends Square {
    int own() { return 2; }
  }

  static class Cube extends Square {
    @Override public int area() { return 6 * super.area(); }
    @Override public String name() { return "cube"; }
  }

  static class Circle extends Base implements Round {
    @Override public int area() { return 3 * size; }
    @Override int grow() { return size += 2; }
  }

  static class HasArea {
    public int area() { return 11; }
  }

  /** Implements the interface with a method of a class that knows nothing of it. */
  static class Inheriting extends HasArea implements Round {}

  static final class Throwing extends Cube {
    @Override int grow() { throw new UnsupportedOperationException("grow"); }
  }

  static Shape make(int kind) {
    return switch (kind) {
      case 0 -> new Square();
      case 1 -> new SameAsSquare();
      case 2 -> new Cube();
      case 3 -> new Circle();
      case 4 -> new Inheriting();
      case 5 -> new Throwing();
      default -> null;
    };
  }

  static int byInterface(Shape shape) {
    return shape.area() * 31 + shape.sides();
  }

  static int byClass(Base base) {
    return base.grow() + 7 * base.area() + 31 * base.own() + base.name().hashCode() + base.sides();
  }

  /** The receiver's class changes in the middle of a compiled loop. */
  static long inOneLoop() {
    Shape shape = make(0);
    long sum = 0;
    for (int i = 0; i < 60000; i++) {
      if (i % 15000 == 14999) shape = make(i / 15000 + 1);
      sum = sum * 3 + shape.area();
    }
    return sum;
  }

  public static void main(String[] args) {
    for (int kinds = 1; kinds <= 7; kinds++) {
      for (int i = 0; i < 4000; i++) {
        Shape shape = make(i % kinds);
        try {
          Trace.add(byInterface(shape));
          if (shape instanceof Base base) Trace.add(byClass(base));
        } catch (RuntimeException e) {
          Trace.add(e);
        }
      }
      Trace.print(kinds + " kinds");
    }
    System.out.println(inOneLoop());
  }
}
