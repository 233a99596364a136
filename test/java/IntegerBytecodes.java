import support.Edges;
import support.Trace;

/** Every int and long instruction on every pair of edge values. */
public class IntegerBytecodes {
  enum Op { ADD, SUB, MUL, DIV, REM, AND, OR, XOR, SHL, SHR, USHR, NEG, BRANCHES, ZERO_BRANCHES, NARROW, INCREMENT }

  static int apply(Op op, int a, int b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHL -> a << b;
      case SHR -> a >> b;
      case USHR -> a >>> b;
      case NEG -> -a;
      case BRANCHES -> (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
          | (a != b ? 32 : 0) | (a + 1 > a ? 64 : 0) | (a - b < 0 ? 128 : 0) | (a * 2 / 2 == a ? 256 : 0);
      case ZERO_BRANCHES -> (a < 0 ? 1 : 0) | (a <= 0 ? 2 : 0) | (a > 0 ? 4 : 0) | (a >= 0 ? 8 : 0)
          | (a == 0 ? 16 : 0) | (a != 0 ? 32 : 0);
      case NARROW -> (byte) a + 3 * (char) b + 5 * (short) (a ^ b) + (char) (byte) a;
      case INCREMENT -> a++ * 3 + --b * 5 + (a += 127) + (b -= 128) * 7 + (a += 32767) * 11 + (b -= 32768) + a;
    };
  }

  static long apply(Op op, long a, long b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHL -> a << b;
      case SHR -> a >> b;
      case USHR -> a >>> b;
      case NEG -> -a;
      case BRANCHES -> (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
          | (a != b ? 32 : 0) | (a + 1 > a ? 64 : 0) | (a - b < 0 ? 128 : 0);
      case ZERO_BRANCHES -> (a < 0 ? 1 : 0) | (a > 0 ? 2 : 0) | (a == 0 ? 4 : 0);
      case NARROW -> (long) (int) a * (int) b + ((int) a & 0xffffffffL);
      case INCREMENT -> a++ * 3 + --b * 5 + a;
    };
  }

  public static void main(String[] args) {
    for (Op op : Op.values()) {
      for (int a : Edges.INTS) {
        for (int b : Edges.INTS) {
          try {
            Trace.add(apply(op, a, b));
          } catch (ArithmeticException e) {
            Trace.add(e);
          }
        }
      }
      Trace.print("int " + op);
      for (long a : Edges.LONGS) {
        for (long b : Edges.LONGS) {
          try {
            Trace.add(apply(op, a, b));
          } catch (ArithmeticException e) {
            Trace.add(e);
          }
        }
      }
      Trace.print("long " + op);
    }
  }
}
