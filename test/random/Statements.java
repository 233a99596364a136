import java.util.List;

/** Writes one random method. Its cost is a bound on the number of statements that a call runs. */
final class Statements {
  private static final int BUDGET = 300;
  private static final int LOOP_BOUND = 12;

  private final Dice dice;
  private final Expressions expressions;
  private final List<Integer> earlierCosts;
  private final StringBuilder out;
  private int indent = 1;
  private int names;
  private int repeats = 1;
  private int cost;

  Statements(Dice dice, List<Integer> earlierCosts, StringBuilder out) {
    this.dice = dice;
    this.expressions = new Expressions(dice);
    this.earlierCosts = earlierCosts;
    this.out = out;
  }

  /** Returns the cost. */
  int method(String name) {
    out.append('\n');
    open("static long " + name + "(int i0, long l0, double d0, int[] a0, Node n0)");
    for (int i = dice.below(5); i < 2; i++) {
      line(dice.pick("if ((i0 & 3) == " + i + ") return l0;", "if (d0 > 40 + " + i + ") return i0 * 3L;"));
    }
    line("Pair p0 = pair;");
    line("int i1 = i0 >> 1, i2 = 3, i3 = (int) l0; long l1 = i0; float f0 = i0, f1 = 0.5f; double d1 = 1.25;");
    line("int[] a1 = new int[16]; Node n1 = new Node(i0, l0), n2 = n0;");
    for (int i = 2 + dice.below(6); i > 0; i--) statement(3);
    line("return i0 + 3L * i1 + 5L * i2 + 7L * i3 + l0 * 11 + l1 * 13 + a1[i0 & 15] + a1[3] + n1.i + n1.l + n2.b");
    line("    + Float.floatToIntBits(f0) + 17L * Float.floatToIntBits(f1)");
    line("    + Double.doubleToLongBits(d0) + 19 * Double.doubleToLongBits(d1);");
    close();
    return cost;
  }

  private void line(String text) {
    out.append("  ".repeat(indent)).append(text).append('\n');
  }

  private void open(String head) {
    line(head + " {");
    indent++;
  }

  private void close() {
    indent--;
    line("}");
  }

  private void block(String head, int depth) {
    open(head);
    for (int i = dice.below(3); i >= 0; i--) statement(depth - 1);
    close();
  }

  private String anInt() {
    return expressions.of(Expressions.Type.INT, 2);
  }

  private void statement(int depth) {
    cost += repeats;
    switch (dice.below(depth == 0 ? 9 : 20)) {
      case 0 -> call();
      case 1 -> leave();
      case 2 -> assignReference();
      case 9, 10 -> {
        block("if (" + expressions.condition(2) + ")", depth);
        if (dice.oneIn(2)) block("else", depth);
      }
      case 11, 12, 13 -> loop(depth);
      case 14, 15 -> guarded(depth);
      case 16 -> choose(depth);
      case 17 -> block("synchronized (" + expressions.node() + ")", depth);
      case 18, 19 -> forkedLoop();
      default -> assign();
    }
  }

  /** Its branch goes the same way in each round, and either way from call to call. */
  private void forkedLoop() {
    if (cost + repeats * LOOP_BOUND > BUDGET) return;
    cost += repeats * LOOP_BOUND;
    String counter = "k" + names++;
    line("boolean " + counter + "Way = (pair.i() & " + dice.pick("1", "2") + ") == 0;");
    line("int " + counter + " = 0;");
    open("for (; " + counter + " < 12; " + counter + "++)");
    expressions.counters.add(counter);
    for (String head : List.of("if (" + counter + "Way)", "else")) {
      open(head);
      line(expressions.place(Expressions.Type.INT) + " += " + expressions.of(Expressions.Type.INT, 1) + ";");
      if (dice.oneIn(4)) line(dice.pick("n2 = n2.next;", "if (wild) i3++;"));
      close();
    }
    for (int i = dice.below(4); i < 2; i++) {
      line("if (" + counter + " > 8 && " + expressions.condition(0) + ") " + dice.pick("break;", "return l1 + i2;"));
    }
    expressions.counters.remove(counter);
    close();
    line("i3 += " + counter + ";");
  }

  private void assign() {
    Expressions.Type type = expressions.anyType();
    String place = expressions.place(type);
    String operator = dice.pick(" += ", " -= ", type.isIntegral() ? " ^= " : " *= ");
    boolean local = place.length() == 2;
    line(place + (local && dice.oneIn(2) ? " = " : operator) + expressions.of(type, 3) + ";");
  }

  private void assignReference() {
    switch (dice.below(9)) {
      case 0 -> line("n1 = new Node(" + anInt() + ", l1);");
      case 1 -> line("n2 = " + dice.pick("n1", "n0", "new Twice(i1)", "wild ? new Divide(i2) : n1") + ";");
      case 2 -> line("if (wild && " + expressions.condition(1) + ") escaped = n1;");
      case 3 -> line("if (wild) i2 += ((Twice) " + expressions.node() + ").i;");
      case 4 -> line(dice.pick("n1.next = n2;", "n0.next = n1;", "n2 = n1.next;"));
      case 5 -> line(dice.pick("a0 = a1;", "a1 = a0.clone();", "a1 = new int[wild ? i1 % 40 : 16];"));
      case 6 -> line(dice.pick("pair = new Pair(i1, n1);", "p0 = pair;", "p0 = new Pair(i2, n2);"));
      case 7 -> line("a1 = (new int[%d][wild ? i1 %% 40 : 16])[i2 & %d];".formatted(2 + dice.below(4), dice.below(2)));
      default -> line(dice.pick("System.arraycopy(a0, i1 & 7, a0, i2 & 7, i3 & 7);",
          "System.arraycopy(a0, i1 & 7, a1, i2 & 7, i3 & 7);",
          "System.arraycopy(BYTES, i1 & 3, BYTES, i2 & 3, " + (1 + names++ * 5 % 13) + ");"));
    }
  }

  private void call() {
    int callee = dice.below(earlierCosts.size() + 1);
    if (callee == earlierCosts.size() || cost + repeats * earlierCosts.get(callee) > BUDGET) {
      assign();
      return;
    }
    cost += repeats * earlierCosts.get(callee);
    line("l1 += m%d(%s, l0, d1, %s, %s);".formatted(callee, anInt(), dice.pick("a0", "a1"), expressions.node()));
  }

  private void leave() {
    List<String> loops = expressions.counters;
    if (loops.isEmpty() || dice.oneIn(4)) {
      String exit = dice.pick("return l1 + i1;", "throw new IllegalStateException();");
      line("if (wild && " + expressions.condition(1) + ") " + exit);
    } else {
      String label = "loop_" + loops.get(dice.below(loops.size()));
      line("if (" + expressions.condition(1) + ") " + dice.pick("break ", "continue ") + label + ";");
    }
  }

  private void loop(int depth) {
    if (cost + repeats * LOOP_BOUND > BUDGET) {
      assign();
      return;
    }
    String counter = "k" + names++;
    String head = dice.pick(
        "int # = 0; # < 12; #++", "int # = 0; # < 12; #++", "int # = 11; # >= 0; #--", "int # = 1; # <= 12; # += 3",
        "int # = 0, #n = i1 & 7; # < #n; #++", "int # = 0, #n = Math.min(a0.length, 12); # < #n; #++",
        "int # = wild ? -1 : 0; # != 10; #++", "int # = 1; # < 12; # *= 2", "int # = i2 & 7; # > 0; # -= 2");
    expressions.counters.add(counter);
    repeats *= LOOP_BOUND;
    block("loop_" + counter + ": for (" + head.replace("#", counter) + ")", depth);
    repeats /= LOOP_BOUND;
    expressions.counters.remove(counter);
  }

  private void guarded(int depth) {
    block("try", depth);
    boolean catches = !dice.oneIn(5);
    if (catches) {
      String caught = dice.pick("RuntimeException", "RuntimeException", "ArithmeticException | NullPointerException",
          "IndexOutOfBoundsException");
      block("catch (" + caught + " e" + names++ + ")", 1);
    }
    if (!catches || dice.oneIn(4)) block("finally", 1);
  }

  private void choose(int depth) {
    int spacing = dice.oneIn(2) ? 1 : 100;
    open("switch ((" + anInt() + " & (wild ? 7 : 3)) * " + spacing + ")");
    for (int key = dice.below(2); key < 6; key += 1 + dice.below(3)) {
      block("case " + key * spacing + ":", Math.min(depth, 2));
      if (!dice.oneIn(3)) line("break;");
    }
    block("default:", 1);
    close();
  }
}
