import java.util.List;
import java.util.function.Supplier;

/** Random statements over objects. They fold what they read into the long `s`, and keep a tame program tame. */
final class ObjectStatements {
  private static final int DEEPEST_LOOP = 2;

  private final Dice dice;
  private final Helpers helpers;
  private final Scope scope;
  private final Values values;
  private boolean inLoop;

  ObjectStatements(Dice dice, Hierarchy hierarchy, Helpers helpers, Scope scope) {
    this.dice = dice;
    this.helpers = helpers;
    this.scope = scope;
    this.values = new Values(dice, hierarchy, helpers, scope);
  }

  String methodBody() {
    int depth = dice.oneIn(3) ? 3 : 2;
    StringBuilder code = new StringBuilder();
    for (int i = dice.below(3); i > 0; i--) code.append(statement(depth - 1));
    code.append(dice.oneIn(3) ? statements(depth) : loop(depth));
    for (int i = dice.below(3); i > 0; i--) code.append(statement(depth - 1));
    return code.toString();
  }

  /** Statements whose variables stay in scope for those that follow. */
  String prologue() {
    return declare() + declare();
  }

  /** Statements that read every variable in scope, and so keep it alive. */
  String epilogue() {
    StringBuilder code = new StringBuilder();
    for (Scope.Local local : List.copyOf(scope.locals)) {
      if (!local.erased()) code.append(fold(values.use(local.name(), local.type(), 1)));
    }
    return code.toString();
  }

  private String scoped(Supplier<String> code) {
    int locals = scope.locals.size();
    String text = code.get();
    scope.locals.subList(locals, scope.locals.size()).clear();
    return text;
  }

  private String statements(int depth) {
    return scoped(() -> statement(depth) + (dice.oneIn(2) ? statement(depth) : "")
        + (dice.oneIn(5) ? statement(0) : ""));
  }

  private String fold(String number) {
    return dice.pick("s += ", "s = s * 31 + ", "s ^= ") + number + ";\n";
  }

  private String statement(int depth) {
    String code = switch (dice.below(depth == 0 ? 11 : 19)) {
      case 0 -> declare();
      case 1, 2 -> merge();
      case 3 -> reassign();
      case 4, 5 -> scope.has(Scope.Feature.STORES) ? store() : null;
      case 6 -> dice.oneIn(2) ? rarely() : null;
      case 7 -> scope.has(Scope.Feature.ALLOCATION) ? allocate() : null;
      case 9 -> scope.has(Scope.Feature.ALLOCATION)
          ? Source.block("", dice.oneIn(3) ? arrayEscapeOnOnePath() : scoped(this::escapeOnOnePath))
          : null;
      case 8 -> test();
      case 11 -> Source.block("if (" + values.condition() + ")", statements(depth - 1))
          + (dice.oneIn(2) ? "" : Source.block("else", statements(depth - 1)));
      case 12 -> loop(depth - 1);
      case 13, 14 -> scope.has(Scope.Feature.HANDLERS) ? guarded(depth - 1) : null;
      case 15, 16 -> scope.has(Scope.Feature.MONITORS) ? locked(depth - 1) : null;
      case 17 -> scope.has(Scope.Feature.HELPERS) ? outlined(() -> statements(depth - 1)) : null;
      default -> null;
    };
    return code != null ? code : dice.oneIn(4) ? merge() : fold(values.number(2));
  }

  private String declare() {
    RefType type = scope.anyType();
    boolean erased = dice.oneIn(3);
    return declare(type, erased, erased ? values.erased(type, 2) : values.typed(type, 2));
  }

  private String declare(RefType type, boolean erased, String value) {
    String name = scope.newName("v");
    scope.locals.add(new Scope.Local(name, type, erased));
    return (erased ? "Object" : type) + " " + name + " = " + value + ";\n";
  }

  private String newest() {
    return scope.locals.get(scope.locals.size() - 1).name();
  }

  /** In a loop, this makes a variable whose class may differ between the first iteration and the later ones. */
  private String reassign() {
    if (scope.locals.isEmpty()) return null;
    Scope.Local local = dice.pick(scope.locals);
    return local.name() + " = " + (local.erased() ? values.erased(local.type(), 2) : values.typed(local.type(), 2))
        + ";\n";
  }

  /** Each arm of a branch proves something of one value in its own way, and the code after the merge relies on it. */
  private String merge() {
    RefType type = scope.anyType();
    String source = values.erasedVariable(type);
    String name = scope.newName("v");
    Supplier<String> arm = () -> {
      String assignment = switch (dice.below(10)) {
        case 0 -> name + " = " + values.typed(type, 1) + ";\n";
        case 1 -> "if (!(%s instanceof %s)) return s;\n%s = (%2$s) %1$s;\n".formatted(source, type, name);
        default -> name + " = " + values.cast(type, source) + ";\n";
      };
      return assignment + (dice.oneIn(4) ? useInArm(name, type) : fold(Integer.toString(dice.below(99))));
    };
    String code = type + " " + name + ";\n";
    if (dice.oneIn(4)) {
      code += Source.block("switch (" + values.varying() + " & 3)", Source.block("case 0 ->", arm.get())
          + Source.block("case 1 ->", arm.get()) + Source.block("default ->", arm.get()));
    } else {
      String condition = dice.oneIn(4) ? values.condition() : values.evenCondition();
      code += Source.block("if (" + condition + ")", arm.get()) + Source.block("else", arm.get());
    }
    scope.locals.add(new Scope.Local(name, type, false));
    return code + fold(values.use(name, type, 2));
  }

  /** An access that only a test of the program's own makes safe. */
  private String test() {
    RefType type = scope.anyType();
    String name = scope.newName("t");
    return switch (dice.below(4)) {
      case 0 -> {
        String divisor = scope.inputs.get(Inputs.Role.DIVISOR);
        yield "if (" + divisor + " != 0) " + fold(values.varying() + dice.pick(" / ", " % ") + divisor);
      }
      case 1 -> declare(type, false, values.typed(type, 1)) + "if (" + newest() + " != null) "
          + fold(values.use(newest(), type, 2));
      default -> "if (%s instanceof %s %s) ".formatted(values.erased(type, 1), type, name) + useInArm(name, type);
    };
  }

  /** Reads from a variable that has a value in this arm of a branch only. */
  private String useInArm(String name, RefType type) {
    return scoped(() -> {
      scope.locals.add(new Scope.Local(name, type, false));
      return fold(values.use(name, type, 2));
    });
  }

  private String store() {
    RefType type = scope.anyType();
    if (type.kind == RefType.Kind.ARRAY) return storeInArray(type);
    if (type.kind == RefType.Kind.CLASS && !dice.oneIn(4)) return storeInField(values.typed(type, 1), type);
    return switch (dice.below(3)) {
      case 0 -> scope.inputs.get(Inputs.Role.CELL, type) + ".set(" + values.erased(type, 1) + ");\n";
      case 1 -> scope.inputs.get(Inputs.Role.ERASED_ARRAY, type) + "[" + values.index() + "] = "
          + values.erased(type, 1) + ";\n";
      default -> "World.effects += s;\n";
    };
  }

  private String storeInField(String holder, RefType type) {
    if (dice.oneIn(2)) {
      RefType.Scalar field = dice.pick(type.allScalars());
      return holder + "." + field.name() + " = " + RefType.narrow(field.type(), "s") + ";\n";
    }
    RefType.Link link = dice.pick(type.allLinks());
    if (scope.has(Scope.Feature.HANDLES) && dice.oneIn(2)) {
      return "%s.%s(%s, %s);\n".formatted(helpers.varHandle(link), dice.pick("set", "setRelease", "getAndSet"), holder,
          values.erased(link.target(), 1));
    }
    String value = link.erased() ? values.erased(link.target(), 1) : values.typed(link.target(), 1);
    return holder + "." + link.name() + " = " + value + ";\n";
  }

  private String storeInArray(RefType type) {
    if (dice.oneIn(3)) {
      Supplier<String> array = () -> dice.oneIn(2) ? values.erased(type, 1) : values.typed(type, 1);
      boolean erasedSource = type.element != null && dice.oneIn(2);
      return "System.arraycopy(%s, %s, %s, %s);\n".formatted(
          erasedSource ? scope.inputs.get(Inputs.Role.ERASED_ARRAY, type.element) : array.get(), dice.below(2),
          array.get(), dice.oneIn(2) ? values.index() + ", 1"
              : dice.below(2) + ", " + scope.inputs.get(Inputs.Role.TRIPS) + " - 1");
    }
    String array = values.typed(type, 1);
    String index = "[" + values.index() + "] = ";
    if (type.element == null) return array + index + RefType.narrow(type.primitive, "s") + ";\n";
    if (dice.oneIn(2)) return "((Object[]) " + array + ")" + index + values.erased(type.element, 1) + ";\n";
    return array + index + values.typed(type.element, 1) + ";\n";
  }

  /** A new object, perhaps with another in it, which escapes on a path that has not run or not at all. */
  private String allocate() {
    RefType type = scope.anyType();
    String code = declare(type, false, values.fresh(type, 1));
    String name = newest();
    if (type.kind == RefType.Kind.CLASS) {
      RefType.Link link = dice.pick(type.allLinks());
      code += dice.oneIn(2) ? storeInField(name, type)
          : name + "." + link.name() + " = " + values.fresh(link.target(), 0) + ";\n";
    }
    code += fold(values.number(1));
    if (dice.oneIn(2)) code += "if (" + scope.inputs.get(Inputs.Role.RARE) + ") World.escaped = " + name + ";\n";
    return code + fold(values.use(name, type, 2));
  }

  /** A new object that escapes on a path that runs, and is read and changed through both of its names there. */
  private String escapeOnOnePath() {
    RefType type = scope.anyClass();
    String code = declare(type, false, values.fresh(type, 1));
    String name = newest();
    code += storeInField(name, type) + fold(values.use(name, type, 1));
    String escaping = "World.escaped = " + name + ";\n" + storeInField("((" + type + ") World.escaped)", type)
        + (dice.oneIn(2) ? rarely() : "") + fold(values.use(name, type, 2));
    return code + Source.block("if (" + values.evenCondition() + ")", escaping)
        + Source.block("else", fold(values.use(name, type, 2)));
  }

  /** The same with a short array, which may be empty, and of which only some elements are set. */
  private String arrayEscapeOnOnePath() {
    String type = dice.pick("byte", "char", "int", "long", "double", "Object");
    String name = scope.newName("v");
    int length = dice.below(4);
    String hash = "java.util.Objects.hashCode(%s)";
    StringBuilder code = new StringBuilder("%s[] %s = new %1$s[%s];\n".formatted(type, name, length));
    StringBuilder escaping = new StringBuilder("World.escaped = " + name + ";\n");
    StringBuilder staying = new StringBuilder();
    for (int i = 0; i < length; i++) {
      String store = "[%s] = (%s) (s + %1$s);\n".formatted(i, type);
      if (dice.oneIn(4)) code.append(Source.block("if (" + values.evenCondition() + ")", name + store));
      else if (!dice.oneIn(3)) code.append(name + store);
      if (dice.oneIn(3)) escaping.append("((" + type + "[]) World.escaped)" + store);
      staying.append(fold(hash.formatted(name + "[" + i + "]")));
    }
    String each = scope.newName("v");
    String sum = Source.block("for (%s %s : %s)".formatted(type, each, name), fold(hash.formatted(each)));
    return code + Source.block("if (" + values.evenCondition() + ")", escaping + (dice.oneIn(2) ? rarely() : "") + sum)
        + Source.block("else", staying.toString());
  }

  private String rarely() {
    String condition = dice.oneIn(3) ? values.condition() : scope.inputs.get(Inputs.Role.RARE);
    String action = switch (dice.below(4)) {
      case 0 -> "return s;\n";
      case 1 -> inLoop ? dice.pick("break;\n", "continue;\n") : "s++;\n";
      case 2 -> "if (" + scope.inputs.get(Inputs.Role.RARE) + ") throw new Thrown(s);\n";
      default -> "World.escaped = " + values.typed(scope.anyType(), 1) + ";\n";
    };
    return Source.block("if (" + condition + ")", action);
  }

  private String loop(int depth) {
    if (scope.counters.size() == DEEPEST_LOOP) return statements(depth);
    String counter = scope.newName("k");
    String head = dice.pick("int # = 0; # < @; #++", "int # = 0; # < @; #++", "int # = 0; # < @; #++",
        "int # = Math.max(@, 0) - 1; # >= 0; #--", "int # = 0; # < @; # += 2", "int # = 1; # < @; # *= 2",
        "int # = 0; # < 8; #++");
    if (head.contains("@")) head = head.replace("@", scope.inputs.get(Inputs.Role.TRIPS));
    boolean wasInLoop = inLoop;
    inLoop = true;
    scope.counters.add(counter);
    String body = statements(depth);
    scope.counters.remove(counter);
    inLoop = wasInLoop;
    return Source.block("for (" + head.replace("#", counter) + ")", body);
  }

  private String outlined(Supplier<String> code) {
    boolean wasInLoop = inLoop;
    inLoop = false;
    String body = code.get();
    inLoop = wasInLoop;
    return "s = " + helpers.body(scope, "long", body + "return s;") + ";\n";
  }

  private String guarded(int depth) {
    String name = scope.newName("e");
    String body = statements(depth);
    String handlers = "";
    if (dice.oneIn(3)) {
      Supplier<String> thrower = () -> "if (" + values.evenCondition() + ") throw new Thrown(s);\n";
      body += dice.oneIn(2) ? thrower.get() : outlined(thrower);
      handlers = Source.block("catch (Thrown " + name + ")", fold(name + ".code"));
    }
    if (!dice.oneIn(4)) {
      String caught = dice.pick("RuntimeException", "RuntimeException", "ClassCastException", "NullPointerException",
          "IndexOutOfBoundsException | ArrayStoreException | ArithmeticException");
      handlers += Source.block("catch (" + caught + " " + name + ")",
          "s += 77;\n" + (dice.oneIn(2) ? statements(0) : ""));
    }
    if (handlers.isEmpty() || dice.oneIn(4)) {
      handlers += Source.block("finally", dice.oneIn(2) ? "World.effects += s;\n" : fold(values.number(1)));
    }
    return Source.block("try", body) + handlers;
  }

  private String locked(int depth) {
    RefType type = scope.anyClass();
    String code = declare(type, false, dice.oneIn(2) ? values.fresh(type, 0) : values.typed(type, 1));
    String name = newest();
    String check = "s += Thread.holdsLock(" + name + ") ? 5 : 3;\n";
    String rare = "if (" + scope.inputs.get(Inputs.Role.RARE) + ") ";
    String body = statements(depth) + dice.pick("", check, rare + check, rare + "World.escaped = " + name + ";\n");
    if (dice.oneIn(4)) body = Source.block("synchronized (" + name + ")", body);
    return code + Source.block("synchronized (" + name + ")", body) + dice.pick("", check, rare + check);
  }
}
