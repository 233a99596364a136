import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One generated method, and the part of the driver that calls it. The driver warms it with tame inputs until it is
 * optimised and then tries a wave of breaks, each in one call. Code survives eight deoptimisations, so the whole first
 * wave meets optimised code. Any later break may revoke the code, so the later waves are short, and the driver warms
 * the method again before each.
 */
final class Subject {
  private static final int FIRST_WAVE = 8;
  private static final int LATER_WAVE = 4;
  private static final int WAVES = 7;
  /** With -XX:CompileThreshold=100, a method is optimised after 900 calls, and a loop is entered after 1,500 trips. */
  private static final int WARM_CALLS = 1200;
  private static final int WARM_TRIPS = 2048;

  private final Dice dice;
  private final int number;
  private final String name;
  private final Scope scope;
  private final ObjectStatements statements;
  /** Whether the body stands in a loop that is entered by on-stack replacement, and in which the inputs break. */
  private final boolean runsLong;

  Subject(Dice dice, Hierarchy hierarchy, Helpers helpers, int number, boolean mayUseHandles) {
    this.dice = dice;
    this.number = number;
    name = "m" + number;
    scope = new Scope(dice, hierarchy, mayUseHandles);
    statements = new ObjectStatements(dice, hierarchy, helpers, scope);
    runsLong = dice.oneIn(6);
  }

  private String eachInput(String separator, Function<Inputs.Input, String> text) {
    return scope.inputs.all.stream().map(text).collect(Collectors.joining(separator));
  }

  void writeMethod(Source out) {
    String body = runsLong ? longBody() : statements.methodBody();
    String parameters = eachInput(", ", input -> input.type() + (runsLong ? "[] all" : " ") + input.name());
    String lock = scope.has(Scope.Feature.MONITORS) && dice.oneIn(4) ? "synchronized " : "";
    out.add(Source.block("static " + lock + "long " + name + "(" + parameters + ") throws Throwable",
        "long s = 1;\n" + body + "return s;"));
  }

  /** Each parameter is a tame value and a broken one. The loop changes over without a branch, which would be pruned. */
  private String longBody() {
    String prologue = statements.prologue();
    String epilogue = statements.epilogue();
    String body = statements.methodBody();
    if (dice.oneIn(2)) body = Source.block("try", body) + "catch (RuntimeException e) { s += 99; }\n";
    String reload = eachInput("", input -> "%s = all%1$s[trip / %d];\n".formatted(input.name(), WARM_TRIPS));
    String loop = Source.block("for (int trip = 0; trip < " + (WARM_TRIPS + 2) + "; trip++)", reload + body);
    if (scope.has(Scope.Feature.MONITORS)) {
      loop = Source.block("synchronized (" + dice.pick("new Object()", "World.class") + ")", loop);
    }
    return eachInput("", input -> "%s %s = all%2$s[0];\n".formatted(input.type(), input.name())) + prologue + loop
        + epilogue;
  }

  /** Some breaks come with a loop that makes no trip, where a check that has left the loop must not throw. */
  private List<String> breaks() {
    List<String> breaks = new ArrayList<>();
    List<Inputs.Input> inputs = scope.inputs.all;
    for (Inputs.Input input : inputs) {
      for (String change : input.breaks()) {
        breaks.add(change);
        Inputs.Input other = dice.pick(inputs);
        if (other == input) continue;
        if (other.role() == Inputs.Role.TRIPS) {
          breaks.add(change + " " + other.name() + " = 0;");
        } else if (dice.oneIn(other.role() == Inputs.Role.RARE ? 2 : 12)) {
          breaks.add(change + " " + dice.pick(other.breaks()));
        }
      }
    }
    breaks.add("relink(" + scope.anyClass().shared() + ", " + dice.pick("null", "new Stranger()") + ");");
    dice.shuffle(breaks);
    return breaks;
  }

  /** Writes the method of the driver that makes one call, and returns the statements that make them all. */
  String writeDriver(Source out) {
    List<String> breaks = breaks();
    out.open("static long call%s(int r, int broken) throws Throwable", name);
    out.add(eachInput("\n", input -> input.type() + " " + input.name() + " = " + input.tame() + ";"));
    if (runsLong) out.add(eachInput("\n", input -> "%s[] all%s = {%2$s, %2$s};".formatted(input.type(), input.name())));
    out.open("switch (broken)");
    for (int i = 0; i < breaks.size(); i++) out.add("case %d -> { %s }", i, breaks.get(i));
    out.close();
    if (runsLong) out.add(eachInput("\n", input -> "all%s[1] = %1$s;".formatted(input.name())));
    out.add("inputs = new Object[] {%s};", eachInput(", ", Inputs.Input::name));
    out.add("return Code.%s(%s);", name, eachInput(", ", input -> (runsLong ? "all" : "") + input.name()));
    out.close();
    if (runsLong) return "tryBreaks(%d, 0, %d);".formatted(number, Math.min(breaks.size(), FIRST_WAVE));

    Source calls = new Source();
    for (int wave = 0, first = 0; first < breaks.size(); wave++) {
      int end = wave == WAVES - 1 ? breaks.size() : Math.min(breaks.size(), FIRST_WAVE + wave * LATER_WAVE);
      calls.add("warm(%d, %d); tryBreaks(%1$d, %d, %d);", number, WARM_CALLS, first, end);
      first = end;
    }
    // The last version is compiled from a profile that has seen every break, and so handles them itself.
    if (dice.oneIn(2)) calls.add("warm(%d, %d); tryBreaks(%1$d, 0, %d);", number, WARM_CALLS, breaks.size());
    return calls.toString();
  }
}
