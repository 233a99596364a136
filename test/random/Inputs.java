import java.util.ArrayList;
import java.util.List;

/**
 * The parameters of one generated method, which are declared as its body asks for them. Each has a tame value, with
 * which no check fails, and breaks: statements of the driver that give it a value that the profile has not seen.
 * Both may use the number of the round, `r`.
 */
final class Inputs {
  enum Role { TYPED, ERASED, ERASED_ARRAY, CARRIER, CELL, MIRROR, TRIPS, INDEX, DIVISOR, NUMBER, RARE }

  /** `subject` is the type that the parameter has, holds or names while it is tame. */
  record Input(Role role, RefType subject, String type, String name, String tame, List<String> breaks) {}

  /** Beyond this many parameters, one that fits is always used again. */
  private static final int PLENTY = 6;

  final List<Input> all = new ArrayList<>();
  private final Dice dice;
  private final Hierarchy hierarchy;

  Inputs(Dice dice, Hierarchy hierarchy) {
    this.dice = dice;
    this.hierarchy = hierarchy;
  }

  String get(Role role) {
    return get(role, null);
  }

  /** Returns the name of a parameter. */
  String get(Role role, RefType subject) {
    List<Input> fitting = all.stream().filter(input -> input.role == role && input.subject == subject).toList();
    if (!fitting.isEmpty() && (all.size() >= PLENTY || !dice.oneIn(4))) return dice.pick(fitting).name;
    Input input = declare(role, subject, "p" + all.size());
    all.add(input);
    return input.name;
  }

  private Input declare(Role role, RefType subject, String name) {
    List<String> values = new ArrayList<>();
    String type = "int";
    String tame;
    switch (role) {
      case TYPED, ERASED -> {
        type = role == Role.TYPED ? subject.name : "Object";
        tame = tameInstance(subject);
        values.addAll(unusualInstances(subject));
        if (role == Role.ERASED) values.addAll(strangers(subject));
      }
      case ERASED_ARRAY -> {
        type = "Object[]";
        tame = "fill(new " + dice.pick("Object[8]", arrayOf(subject, 8)) + ", " + tameInstance(subject) + ")";
        values.addAll(List.of("null", "fill(new Object[" + dice.below(8) + "], " + tameInstance(subject) + ")"));
        for (String element : contents(subject)) {
          values.add("with(fill(new Object[8], %s), %s, %s)".formatted(tameInstance(subject), dice.pick("r", "-1"),
              element));
        }
        values.add("new Stranger[8]");
      }
      case CARRIER -> {
        type = dice.pick("Carrier", "Supply");
        String carrier = "carrier(" + dice.below(Declarations.CARRIERS) + " + r % "
            + dice.pick("1", "2", "3", "4", "5", "5") + ", ";
        tame = carrier + tameInstance(subject) + ")";
        for (String content : contents(subject)) values.add(carrier + content + ")");
        values.addAll(List.of("null", "carrier(r, " + tameInstance(subject) + ")"));
        if (type.equals("Supply")) values.add("() -> " + hierarchy.make(subject, "r"));
      }
      case CELL -> {
        type = "Cell";
        String typed = "new Cell" + subject.id() + "(" + tameInstance(subject) + ")";
        String plain = "new Cell<>(" + tameInstance(subject) + ")";
        tame = dice.pick(typed, plain, "r % 2 == 0 ? (Cell) " + typed + " : " + plain);
        values.addAll(List.of("null", typed, plain, "new Cell" + hierarchy.anyType().id() + "(null)"));
        for (String content : contents(subject)) values.add("pollute(" + tame + ", " + content + ")");
      }
      case MIRROR -> {
        type = "Class<?>";
        tame = subject + ".class";
        values.addAll(List.of("null", "Object.class", "int.class", hierarchy.anyType() + ".class"));
      }
      case TRIPS -> {
        tame = dice.pick("8", "7", "5 + r % 4");
        values.addAll(List.of("0", dice.pick("1", "-1", "Integer.MIN_VALUE"), dice.pick("9", "10", "20")));
      }
      case INDEX -> {
        tame = dice.pick("r & 7", "3");
        values.addAll(List.of("8", dice.pick("-1", "Integer.MIN_VALUE", "Integer.MAX_VALUE", "1 << 28")));
      }
      case DIVISOR -> {
        tame = dice.pick("1 + r % 5", "4");
        values.addAll(List.of("0", "-1"));
      }
      case NUMBER -> {
        tame = "r";
        values.add(dice.pick("-r", "Integer.MIN_VALUE", "Integer.MAX_VALUE"));
      }
      default -> {
        type = "boolean";
        tame = "false";
        values.addAll(List.of("true", "true"));
      }
    }
    List<String> breaks = values.stream().map(value -> name + " = " + value + ";").toList();
    return new Input(role, subject, type, name, tame, breaks);
  }

  private static String arrayOf(RefType element, int length) {
    return (element + "[]").replaceFirst("\\[", "[" + length);
  }

  /** Has one class, or several in turn. */
  private String tameInstance(RefType type) {
    int classes = hierarchy.instantiable(type).size() == 1 ? 1 : dice.pick(List.of(1, 1, 2, 3, 6));
    String value = hierarchy.make(type, "r");
    for (int i = 1; i < classes; i++) {
      value = "(r %% %d == %d ? (%s) %s : %s)".formatted(classes, i, type, hierarchy.make(type, "r"), value);
    }
    return value;
  }

  /** Values that pass a cast to the type, and may fail a later check. */
  private List<String> unusualInstances(RefType type) {
    List<String> values = new ArrayList<>(List.of("null"));
    if (type.kind == RefType.Kind.ARRAY) {
      values.add("new" + type.id() + "(r, " + dice.pick("0", "1", "4", "7") + ")");
      if (type.element == null) return values;
      values.add("with(%s, %s, %s)".formatted(hierarchy.make(type, "r"), dice.pick("r", "-1"),
          dice.pick(unusualInstances(type.element))));
      RefType narrower = dice.pick(hierarchy.instantiable(type.element));
      values.add("fill(new " + arrayOf(narrower, 8) + ", " + hierarchy.make(narrower, "r") + ")");
    } else if (type.kind == RefType.Kind.STRING) {
      values.add(dice.pick("\"\"", "\"\\u20ac wide text\""));
    } else if (type.kind == RefType.Kind.BOX) {
      values.add(hierarchy.make(type, "(-r * 4099)"));
    } else {
      RefType other = dice.pick(hierarchy.instantiable(type));
      values.add(other.isFinal || dice.oneIn(2) ? "new " + other + "(r)" : "(" + type + ") Late" + other + ".make(r)");
      values.add("relink(" + tameInstance(type) + ", " + dice.pick("null", "new Stranger()") + ")");
    }
    return values;
  }

  /** Values that fail a cast to the type: one that is all poison, and one that is as near a miss as there is. */
  private List<String> strangers(RefType type) {
    List<RefType> others = hierarchy.types.stream()
        .filter(other -> other.kind != RefType.Kind.INTERFACE && !other.isAbstract && !other.isSubtypeOf(type))
        .toList();
    List<RefType> alike = others.stream().filter(other -> other.kind == type.kind).toList();
    RefType other = dice.pick(alike.isEmpty() || dice.oneIn(3) ? others : alike);
    return List.of(dice.pick("new Stranger()", "new Stranger()", "Stranger.array()"),
        dice.oneIn(6) ? dice.pick("new Object()", "new Object[8]") : hierarchy.make(other, "r"));
  }

  /** What a container of the type may hold in its place. */
  private List<String> contents(RefType type) {
    List<String> values = new ArrayList<>(strangers(type));
    values.add(dice.pick(unusualInstances(type)));
    return values;
  }
}
