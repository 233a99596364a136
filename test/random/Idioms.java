import java.util.List;

/** Writes methods around shapes that an optimisation looks for, and that random statements would seldom form. */
final class Idioms {
  private static final String PARAMETERS = "(int i0, long l0, double d0, int[] a0, Node n0)";

  private final Dice dice;
  private final StringBuilder out;

  Idioms(Dice dice, StringBuilder out) {
    this.dice = dice;
    this.out = out;
  }

  void method(String name) {
    String body = switch (dice.below(3)) {
      case 0 -> recursion(name + "Deeper");
      case 1 -> stridedSum();
      default -> products();
    };
    out.append("\n  static long " + name + PARAMETERS + " {\n" + body + "  }\n");
  }

  /** Its base cases make a head. An effect before one of them must not happen twice. */
  private String recursion(String name) {
    StringBuilder body = new StringBuilder();
    for (int i = dice.below(3); i > 0; i--) {
      if (dice.oneIn(4)) body.append(dice.pick("si++;", "n0.i += 3;", "a0[2]--;", "n0 = n0.next;", "x ^= n0.v;"));
      String test =
          dice.pick("(x & 3) == 1", "a0[depth + 7] > x", "n0 instanceof Twice", "wild", "wild && x / (n0.i & 15) > 2");
      body.append("    if (" + test + ") " + baseCase() + "\n");
    }
    body.append("    if (depth <= 0) " + baseCase() + "\n");
    if (dice.oneIn(3)) body.append("    sl += x;\n");
    String call = name + "(depth - %d, x * 3 + %1$d, a0, n0)";
    String rest = "return " + call.formatted(1) + dice.pick(" + 5 * ", " ^ ") + call.formatted(1 + dice.below(2)) + ";";
    if (dice.oneIn(4)) rest = "try { " + rest + " } catch (ArithmeticException e) { return si++; }";
    out.append("\n  static long " + name + "(int depth, int x, int[] a0, Node n0) {\n");
    out.append(body + "    " + rest + "\n  }\n");
    return "    return " + name + "(" + (3 + dice.below(3)) + ", i0, a0, n0);\n";
  }

  private String baseCase() {
    return dice.pick("return x;", "return n0.l + x;", "return a0[depth + 9];", "return si++;", "{ n0.b++; return 1; }",
        "return (escaped = new Node(x, depth)).i;", "return x > 9 ? n0.s++ : 2;");
  }

  /** Rounding makes it depend on the order of its terms. A wild counter comes close to wrapping. */
  private String stridedSum() {
    int stride = 1 + dice.below(4);
    int bias = dice.below(stride + 1);
    String type = dice.pick("double", "float");
    String term = dice.pick("#[j] * d", "#[j] / (#[j + $] + 4)", "#[j] - #[j + $]", "#[j] + step")
        .replace("#", "v").replace("$", Integer.toString(bias));
    String reduce = dice.pick(List.of("sum += #;", "sum += #;", "sum -= #;", "sum = # + sum;", "sum *= 1 + (#) / 999;",
        "if (v[j] > 0) sum += #;", "sum += #; sum += v[j];")).replace("#", term);
    return """
            TYPE[] v = new TYPE[40 + (i0 & 31)];
            for (int j = 0; j < v.length; j++) v[j] = (j % 7 - 3) * (TYPE) (1 << j * 5 % 29) / 3;
            TYPE sum = (TYPE) d0, d = (TYPE) d0 / 3, step = 0;
            int first = wild && (i0 & 2) != 0 ? Integer.MAX_VALUE - v.length + (int) (l0 & 3) : 0, k = first;
            for (int limit = first + v.length - (int) (l0 & 3); k + BIAS < limit; k += STRIDE) {
              int j = k - first;
              REDUCE
            }
            return Double.doubleToLongBits(sum + v[5] + v[33]) + k;
        """.replace("REDUCE", reduce + dice.pick("", " v[j] *= d;", " step += 0.1f;")).replace("TYPE", type)
        .replace("BIAS", Integer.toString(bias)).replace("STRIDE", Integer.toString(stride));
  }

  /** Steps of a congruential generator, each of which is used. */
  private String products() {
    String x = dice.pick("i0", "l0", "n0.i", "n0.l");
    StringBuilder body = new StringBuilder("    long sum = 0;\n");
    for (int i = 2 + dice.below(4); i > 0; i--) {
      String factor = dice.pick("31", "0x9e3779b9", "-1", "65536", x.contains("l") ? "0x5851f42d4c957f2dL" : "0");
      String addend = dice.pick("", " + 1", " + 11 + 0x7fffffff", " - 7", " + si");
      body.append("    %s = %s%s;\n".formatted(x, dice.oneIn(2) ? x + " * " + factor : factor + " * " + x, addend));
      body.append("    sum = sum ^ sum >>> 7 ^ " + x + ";\n");
    }
    return body + "    return sum;\n";
  }
}
