import support.Edges;
import support.Trace;

/** Every float and double instruction, and every conversion, on edge values. Nothing may be fused or reassociated. */
public class FloatBytecodes {
  enum Op { ADD, SUB, MUL, DIV, REM, NEG, BRANCHES, NEGATED_BRANCHES, UNFUSED, UNASSOCIATED, SELECT }

  static float apply(Op op, float a, float b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case NEG -> -a;
      case BRANCHES -> (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0);
      case NEGATED_BRANCHES -> (!(a < b) ? 1 : 0) | (!(a <= b) ? 2 : 0) | (!(a > b) ? 4 : 0) | (!(a >= b) ? 8 : 0)
          | (a != b ? 16 : 0) | (a != a ? 32 : 0);
      case UNFUSED -> a * b - a * b + (a * 0.1f - b);
      case UNASSOCIATED -> a + b - b + 1e8f - 1e8f;
      case SELECT -> a < b ? a : b;
    };
  }

  static double apply(Op op, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case NEG -> -a;
      case BRANCHES -> (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0);
      case NEGATED_BRANCHES -> (!(a < b) ? 1 : 0) | (!(a <= b) ? 2 : 0) | (!(a > b) ? 4 : 0) | (!(a >= b) ? 8 : 0)
          | (a != b ? 16 : 0) | (a != a ? 32 : 0);
      case UNFUSED -> a * b - a * b + (a * 0.1 - b);
      case UNASSOCIATED -> a + b - b + 1e17 - 1e17;
      case SELECT -> a < b ? a : b;
    };
  }

  static void convert(int i, long l, float f, double d) {
    Trace.add((float) i);
    Trace.add((double) i);
    Trace.add((float) l);
    Trace.add((double) l);
    Trace.add((int) f);
    Trace.add((long) f);
    Trace.add((byte) f);
    Trace.add((int) d);
    Trace.add((long) d);
    Trace.add((char) d);
    Trace.add((float) d);
    Trace.add((int) (float) i);
    Trace.add((long) (double) l);
  }

  public static void main(String[] args) {
    for (Op op : Op.values()) {
      for (float a : Edges.FLOATS) for (float b : Edges.FLOATS) Trace.add(apply(op, a, b));
      Trace.print("float " + op);
      for (double a : Edges.DOUBLES) for (double b : Edges.DOUBLES) Trace.add(apply(op, a, b));
      Trace.print("double " + op);
    }
    for (int i = 0; i < 5000; i++) {
      convert(Edges.INTS[i % Edges.INTS.length], Edges.LONGS[i % Edges.LONGS.length],
          Edges.FLOATS[i % Edges.FLOATS.length], Edges.DOUBLES[i % Edges.DOUBLES.length]);
    }
    Trace.print("conversions");
  }
}
