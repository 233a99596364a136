import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Random expressions over the variables that every generated method declares. */
final class Expressions {
  enum Type {
    INT, LONG, FLOAT, DOUBLE;

    String cast(String value) {
      return "((" + name().toLowerCase(Locale.ROOT) + ") " + value + ")";
    }

    boolean isIntegral() {
      return this == INT || this == LONG;
    }
  }

  private final Dice dice;
  /** The counters of the enclosing loops: they are read, but never assigned. */
  final List<String> counters = new ArrayList<>();

  Expressions(Dice dice) {
    this.dice = dice;
  }

  Type anyType() {
    return dice.oneIn(3) ? Type.INT : Type.values()[dice.below(4)];
  }

  String node() {
    return dice.pick("n0", "n0", "n1", "n1", "n2", "n0.next", "escaped", "n0.next()", "p0.node()", "n1.copy()");
  }

  private String counter() {
    return counters.get(dice.below(counters.size()));
  }

  /** In bounds of 16 elements for as long as the program is tame. */
  private String index() {
    if (!counters.isEmpty() && !dice.oneIn(4)) return counter() + dice.pick("", "", " + 1", " + 3", " >> 1");
    return dice.oneIn(3) ? Integer.toString(dice.below(16)) : local(Type.INT) + " & 15";
  }

  String local(Type type) {
    return Character.toLowerCase(type.name().charAt(0)) + Integer.toString(dice.below(type == Type.INT ? 4 : 2));
  }

  /** Something that can be assigned with a compound operator. */
  String place(Type type) {
    if (dice.oneIn(2)) return local(type);
    boolean element = dice.oneIn(2);
    return switch (type) {
      case INT -> element ? dice.pick("a0", "a0", "a1", "BYTES", "CHARS", "SHORTS") + "[" + index() + "]"
          : dice.oneIn(5) ? "si" : node() + dice.pick(".i", ".i", ".b", ".c", ".s", ".v");
      case LONG -> element ? "LONGS[" + index() + "]" : dice.pick("sl", node() + ".l");
      case FLOAT -> element ? "FLOATS[" + index() + "]" : dice.pick("sf", node() + ".f");
      case DOUBLE -> element ? "DOUBLES[" + index() + "]" : dice.pick("sd", node() + ".d");
    };
  }

  private String constant(Type type) {
    String small = "(" + (dice.below(41) - 20) + ")";
    if (dice.oneIn(2)) return type.cast(small);
    return switch (type) {
      case INT -> dice.pick("0", "1", "(-1)", "31", "32", "255", "65536", "0x7fffffff", "0x80000000");
      case LONG -> dice.pick("0L", "(-1L)", "64L", "0xffffffffL", "0x100000000L", "Long.MAX_VALUE", "Long.MIN_VALUE");
      case FLOAT -> dice.pick("0f", "(-0f)", "0.1f", "1f", "0x1p31f", "1e-40f");
      case DOUBLE -> dice.pick("0d", "(-0d)", "0.1", "1d", "0x1p63", "1e-310");
    };
  }

  private String getter(Type type) {
    if (type != Type.INT) return node() + "." + local(type).charAt(0) + "()";
    return dice.oneIn(2) ? "p0.i()" : "(+" + node() + dice.pick(".i()", ".b()", ".c()", ".s()") + ")";
  }

  private String leaf(Type type) {
    if (dice.oneIn(4)) return constant(type);
    if (dice.oneIn(10)) return getter(type);
    if (type == Type.INT && !counters.isEmpty() && dice.oneIn(4)) return counter();
    return type == Type.INT ? "(+" + place(type) + ")" : place(type);
  }

  String of(Type type, int depth) {
    if (depth == 0 || dice.oneIn(6)) return leaf(type);
    String left = of(type, depth - 1);
    String right = of(type, depth - 1);
    return switch (dice.below(12)) {
      case 0 -> type.cast(of(anyType(), depth - 1));
      case 1 -> "(" + condition(depth - 1) + " ? " + left + " : " + right + ")";
      case 2 -> dice.pick("Math.min", "Math.max") + "(" + left + ", " + right + ")";
      case 3 -> dice.pick("Math.abs(", "(-", type.isIntegral() ? "(~" : "(+") + left + ")";
      case 4 -> "(" + left + dice.pick(" / ", " % ") + divisor(type, right) + ")";
      case 5 -> "(" + local(type) + dice.pick("++", "--", " = " + left, " += " + left) + ")";
      case 6, 7, 8 -> special(type, left, right);
      default -> "(" + left + dice.pick(" + ", " - ", " * ") + right + ")";
    };
  }

  private String divisor(Type type, String value) {
    if (!type.isIntegral()) return value;
    return dice.pick("(" + value + " | 1)", "(" + value + " | (wild ? 0 : 1))", "(-1)", "8", "7", "(-16)");
  }

  private String special(Type type, String left, String right) {
    if (!type.isIntegral()) {
      if (dice.oneIn(5)) return type.cast("Math.pow(" + left + ", 2)");
      return type.cast(dice.pick("Math.sqrt(Math.abs(", "Math.floor((", "Math.rint((", "Math.signum((") + left + "))");
    }
    String library = type == Type.INT ? "Integer." : "Long.";
    return switch (dice.below(8)) {
      case 0, 1 -> "(" + left + dice.pick(" & ", " | ", " ^ ") + right + ")";
      case 2, 3 -> "(" + left + dice.pick(" << ", " >> ", " >>> ") + right + ")";
      case 4 -> type.cast(dice.pick("(byte) ", "(char) ", "(short) ", "(int) ") + left);
      case 5 -> type.cast(node() + ".apply((int) " + left + ")");
      case 6 -> library + dice.pick("divideUnsigned(", "remainderUnsigned(") + left + ", " + divisor(type, right) + ")";
      default -> type.cast(library + dice.pick("bitCount(", "numberOfLeadingZeros(", "reverseBytes(", "reverse(") + left
          + ")");
    };
  }

  String condition(int depth) {
    if (depth > 0 && dice.oneIn(4)) {
      return "(" + condition(depth - 1) + dice.pick(" && ", " || ", " ^ ") + condition(depth - 1) + ")";
    }
    Type type = anyType();
    return switch (dice.below(10)) {
      case 0 -> "wild";
      case 2 -> dice.pick("WORDS[" + index() + "]", "\"abcd\"", "\"abcdefghi\"", "\"\"") + dice.pick(".equals(COPIES["
          + index() + "])", ".equals(COPIES[" + index() + "])", ".indexOf(" + local(Type.INT) + " & 103) > 0");
      case 1 -> "(" + node() + dice.pick(" instanceof Twice", " instanceof Divide", " == null", " == " + node()) + ")";
      default -> dice.pick("(", "(", "!(") + of(type, depth)
          + dice.pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + of(type, depth) + ")";
    };
  }
}
