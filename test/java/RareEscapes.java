import support.Trace;

/** Objects that a compiler need not allocate, until a rare path wants them with their fields and identities intact. */
public class RareEscapes {
  enum Shape { SIMPLE, CYCLE, SHARED, ARRAY, MERGED, CARRIED, IN_HANDLER, IN_CONSTRUCTOR, BOXED, IN_CALLER }

  static class Cell {
    int i;
    long l;
    double d;
    float f;
    byte b;
    Cell next;

    Cell(int seed) {
      i = seed;
      l = (long) seed << 33;
      if (seed < 0) escaped = this;
      d = seed / 4d;
      f = -seed;
      b = (byte) seed;
    }

    long sum() {
      return i + l + (long) d + (long) f + b;
    }
  }

  static Cell escaped;
  static Object[] escapedArray;

  static long simple(int n, boolean rare) {
    Cell cell = new Cell(n);
    cell.i++;
    if (rare) escaped = cell;
    cell.l--;
    return cell.sum();
  }

  static long cycle(int n, boolean rare) {
    Cell first = new Cell(n);
    first.next = new Cell(n + 1);
    first.next.next = first;
    if (rare) escaped = first.next;
    first.i = 5;
    return first.next.next.sum() + (escaped.next == first ? 1 : 0);
  }

  static long shared(int n, boolean rare) {
    Cell common = new Cell(n);
    Cell left = new Cell(1);
    Cell right = new Cell(2);
    left.next = right.next = common;
    if (rare) (escaped = left).next.i = -1;
    return right.next.i + (left.next == right.next ? 10 : 0) + (left == right ? 100 : 0);
  }

  static long array(int n, boolean rare) {
    long[] longs = {n, -n, 3};
    Object[] objects = {longs, new Cell(n), null};
    if (rare) escapedArray = objects;
    longs[rare ? n % 3 : 1] += 7;
    return longs[0] + longs[1] * longs[2] + (rare ? ((long[]) escapedArray[0])[n % 3] : objects.length);
  }

  static long merged(int n, boolean rare) {
    Cell one = new Cell(n);
    Cell either = n % 2 == 0 ? one : n % 3 == 0 ? escaped : new Cell(7);
    either.i += 3;
    if (rare) escaped = either;
    return one.i * 31L + either.i;
  }

  static long carried(int n, boolean rare) {
    Cell current = new Cell(n);
    Cell previous = current;
    for (int k = 0; k < 4; k++) {
      previous = current;
      current = new Cell(previous.i + k);
      if (rare && k == 2) escaped = previous;
      previous.b++;
    }
    return current.sum() - previous.sum();
  }

  static long inHandler(int n, boolean rare) {
    Cell cell = new Cell(n);
    try {
      cell.i = 1;
      cell.l /= rare ? 0 : 2;
      cell.i = 2;
    } catch (ArithmeticException e) {
      escaped = cell;
    }
    return cell.sum();
  }

  static long boxed(int n, boolean rare) {
    Integer small = n & 63;
    Long large = n + 1000L;
    if (rare) escapedArray = new Object[] {small, large};
    return small + large + (rare && escapedArray[0] == Integer.valueOf(n & 63) && escapedArray[1] == large ? 1 : 0);
  }

  static int callee(Cell argument, boolean rare) {
    if (rare) escaped = argument;
    return argument.i++;
  }

  /** One object is in the frames of both caller and callee, and on the caller's operand stack. */
  static long inCaller(int n, boolean rare) {
    Cell cell = new Cell(n);
    cell.l += callee(cell, rare);
    return cell.sum();
  }

  static long run(Shape shape, int n, boolean rare) {
    return switch (shape) {
      case SIMPLE -> simple(n, rare);
      case CYCLE -> cycle(n, rare);
      case SHARED -> shared(n, rare);
      case ARRAY -> array(n, rare);
      case MERGED -> merged(n, rare);
      case CARRIED -> carried(n, rare);
      case IN_HANDLER -> inHandler(n, rare);
      case IN_CONSTRUCTOR -> new Cell(rare ? -n : n).sum();
      case BOXED -> boxed(n, rare);
      case IN_CALLER -> inCaller(n, rare);
    };
  }

  public static void main(String[] args) {
    escaped = new Cell(0);
    for (Shape shape : Shape.values()) {
      for (int n = 0; n < 7000; n++) Trace.add(run(shape, n, n > 5000 && n % 97 == 0) + 3 * escaped.sum());
      Trace.print(shape);
    }
  }
}
