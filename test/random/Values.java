import java.util.List;

/**
 * Random expressions over objects. While the program is tame none throws, no reference is null, and every array has
 * eight elements. None assigns a variable, so any of them can move into a helper.
 */
final class Values {
  private final Dice dice;
  private final Hierarchy hierarchy;
  private final Helpers helpers;
  private final Scope scope;
  private final Inputs inputs;

  Values(Dice dice, Hierarchy hierarchy, Helpers helpers, Scope scope) {
    this.dice = dice;
    this.hierarchy = hierarchy;
    this.helpers = helpers;
    this.scope = scope;
    this.inputs = scope.inputs;
  }

  /** Leaves the expression where it is, or moves it into a helper. */
  private String placed(String type, String value) {
    boolean moves = scope.has(Scope.Feature.HELPERS) ? dice.oneIn(2)
        : (scope.has(Scope.Feature.HANDLES) || scope.has(Scope.Feature.LAMBDAS)) && dice.oneIn(5);
    return moves ? helpers.expression(scope, type, value) : value;
  }

  String index() {
    if (!scope.counters.isEmpty() && !dice.oneIn(3)) {
      return dice.pick("#", "#", "#", "7 - #", "# >> 1").replace("#", dice.pick(scope.counters));
    }
    return dice.oneIn(3) ? Integer.toString(dice.below(8)) : inputs.get(Inputs.Role.INDEX);
  }

  /** An int that changes from call to call, or from one iteration to the next. */
  String varying() {
    return scope.counters.isEmpty() || dice.oneIn(5) ? inputs.get(Inputs.Role.NUMBER) : dice.pick(scope.counters);
  }

  /** Goes both ways while the program is tame. */
  String evenCondition() {
    return "(" + varying() + dice.pick(" & 1) == 0", " & 2) != 0", " % 3) == 0", " & 7) < 5");
  }

  String condition() {
    RefType type = scope.anyType();
    RefType tested = dice.oneIn(4) ? hierarchy.anyType()
        : dice.oneIn(2) ? type : dice.pick(hierarchy.instantiable(type));
    return switch (dice.below(10)) {
      case 0 -> inputs.get(Inputs.Role.RARE);
      case 1, 2 -> dice.pick("(", "!(") + erased(type, 1) + " instanceof " + tested + ")";
      case 3 -> erased(type, 1) + dice.pick(" == null", " != null");
      case 4 -> scope.has(Scope.Feature.MIRRORS) ? mirror(tested) + ".isInstance(" + erased(type, 1) + ")"
          : "(Object) " + erased(type, 1) + ".getClass() == " + tested + ".class";
      case 5 -> "(Object) " + typed(scope.anyClass(), 1) + dice.pick(" == ", " != ") + erased(scope.anyClass(), 1);
      case 6 -> !scope.has(Scope.Feature.MIRRORS) ? evenCondition()
          : dice.pick("%s.isAssignableFrom(%s.getClass())", "((Object) %s == %s.getClass().getSuperclass())")
              .formatted(mirror(tested), erased(type, 1));
      default -> evenCondition();
    };
  }

  private String mirror(RefType type) {
    return dice.oneIn(2) ? type + ".class" : inputs.get(Inputs.Role.MIRROR, type);
  }

  /** Narrows an Object to the type. */
  String cast(RefType type, String value) {
    if (scope.has(Scope.Feature.MIRRORS) && dice.oneIn(2)) {
      return placed(type.name, "((" + type + ") " + mirror(type) + ".cast(" + value + "))");
    }
    if (scope.has(Scope.Feature.HANDLES) && dice.oneIn(5)) {
      return "((" + type + ") " + helpers.castHandle(type) + ".invokeExact(" + value + "))";
    }
    if (scope.has(Scope.Feature.HELPERS) && dice.oneIn(6)) return "Code.<" + type + ">unchecked(" + value + ")";
    if (type.parent != null && dice.oneIn(6)) value = "(" + type.parent + ") " + value;
    return placed(type.name, "((" + type + ") " + value + ")");
  }

  /** An expression of the type, or of a subtype. */
  String typed(RefType type, int depth) {
    List<String> locals = scope.localsOf(type, false);
    if (!locals.isEmpty() && dice.oneIn(2)) return dice.pick(locals);
    String value = depth == 0 ? null : compound(type, depth - 1);
    if (value != null) return placed(type.name, value);
    return dice.oneIn(3) ? inputs.get(Inputs.Role.TYPED, type) : cast(type, erased(type, depth));
  }

  /** Returns null if the dice choose a form that the method or the type does not have. */
  private String compound(RefType type, int depth) {
    List<RefType.Link> links = hierarchy.linksTo(type);
    List<RefType> arrays = hierarchy.arraysOf(type);
    return switch (dice.below(9)) {
      case 0 -> links.isEmpty() ? null : follow(dice.pick(links), depth);
      case 1 -> arrays.isEmpty() ? null : typed(dice.pick(arrays), depth) + "[" + index() + "]";
      case 2, 3 -> scope.has(Scope.Feature.ALLOCATION) ? fresh(type, depth) : null;
      case 4 -> "(" + condition() + " ? " + typed(type, depth) + " : " + typed(type, depth) + ")";
      case 5 -> type.kind == RefType.Kind.CLASS && scope.has(Scope.Feature.CALLS)
          ? typed(type, depth) + ".self()" : null;
      default -> null;
    };
  }

  private String follow(RefType.Link link, int depth) {
    return follow(typed(link.holder(), depth), link);
  }

  private String follow(String holder, RefType.Link link) {
    if (scope.has(Scope.Feature.HANDLES) && dice.oneIn(3)) {
      return "((%s) %s.%s(%s%s))".formatted(link.target(), helpers.varHandle(link),
          dice.pick("get", "getAcquire", "getVolatile"), dice.pick("", "(Object) "), holder);
    }
    String field = holder + "." + link.name();
    return link.erased() ? cast(link.target(), field) : field;
  }

  /** A new object, which need not escape. */
  String fresh(RefType type, int depth) {
    if (type.kind != RefType.Kind.ARRAY) return hierarchy.make(type, varying());
    if (type.primitive != null && dice.oneIn(2)) return "(new " + type.primitive + "[8])";
    return dice.pick("#.clone()", "#.clone()", "java.util.Arrays.copyOf(#, 8)", "java.util.Arrays.copyOfRange(#, 0, 8)")
        .replace("#", typed(type, depth));
  }

  /** A variable that is declared as Object and holds an instance of the type. */
  String erasedVariable(RefType type) {
    List<String> locals = scope.localsOf(type, true);
    return !locals.isEmpty() && dice.oneIn(2) ? dice.pick(locals) : inputs.get(Inputs.Role.ERASED, type);
  }

  /** An expression whose static type is Object and whose value is an instance of the type. */
  String erased(RefType type, int depth) {
    if (scope.has(Scope.Feature.CARRIERS) && dice.oneIn(2)) {
      String call = depth == 0 || !dice.oneIn(3) ? ".next()" : ".pass(" + erased(type, depth - 1) + ")";
      return inputs.get(Inputs.Role.CARRIER, type) + call;
    }
    String value = depth == 0 ? null : erasedCompound(type, depth - 1);
    return value == null ? erasedVariable(type) : placed("Object", value);
  }

  private String erasedCompound(RefType type, int depth) {
    boolean allocates = scope.has(Scope.Feature.ALLOCATION);
    return switch (dice.below(12)) {
      case 0 -> "((Object) " + typed(type, depth) + ")";
      case 1 -> "(" + condition() + " ? " + erased(type, depth) + " : " + erased(type, depth) + ")";
      case 2 -> {
        String array = inputs.get(Inputs.Role.ERASED_ARRAY, type);
        yield !scope.has(Scope.Feature.HANDLES) ? array + "[" + index() + "]"
            : "((Object) " + helpers.elementHandle("Object[]") + ".get(" + array + ", " + index() + "))";
      }
      case 3 -> inputs.get(Inputs.Role.CELL, type) + (scope.has(Scope.Feature.CALLS) ? ".get()" : ".value");
      case 4 -> !allocates ? null : dice.pick("new Cell<Object>(#).get()",
          "new Cell<>(new Cell<Object>(#)).get().value",
          "((Cell) new Cell" + type.id() + "(null)).set(#).get()").replace("#", erased(type, depth));
      case 5 -> !allocates ? null : "(new Object[] {%s, %s})[%s]".formatted(erased(type, depth), erased(type, depth),
          dice.pick("0", "1", varying() + " & 1"));
      default -> null;
    };
  }

  /** A long that depends on some object. */
  String number(int depth) {
    RefType type = scope.anyType();
    String value = use(typed(type, depth), type, 2);
    if (dice.oneIn(8)) value = "(" + value + dice.pick(" / ", " % ") + inputs.get(Inputs.Role.DIVISOR) + ")";
    return placed("long", value);
  }

  /** A long that is read from the value by means that are safe only if it has the type. */
  String use(String value, RefType type, int depth) {
    return switch (type.kind) {
      case CLASS -> {
        if (scope.has(Scope.Feature.CALLS) && dice.oneIn(2)) yield call(value, type, dice.pick("value", "sole" + type));
        if (depth > 0 && !dice.oneIn(3)) {
          RefType.Link link = dice.pick(type.allLinks());
          yield use(follow(value, link), link.target(), depth - 1);
        }
        RefType.Scalar field = dice.pick(type.allScalars());
        yield RefType.widen(field.type(), value + "." + field.name());
      }
      case INTERFACE -> call(value, type, dice.pick("call", "relay") + type);
      case ARRAY -> {
        if (dice.oneIn(5)) yield "((long) " + value + ".length)";
        String element = value + "[" + index() + "]";
        yield type.element == null ? RefType.widen(type.primitive, element) : use(element, type.element, depth - 1);
      }
      case BOX -> RefType.widen(type.primitive, value + "." + type.primitive + "Value()");
      case STRING -> "((long) " + value + (dice.oneIn(2) ? ".length())" : ".charAt(" + index() + "))");
    };
  }

  private String call(String receiver, RefType type, String method) {
    if (!scope.has(Scope.Feature.HANDLES) || !dice.oneIn(3)) return receiver + "." + method + "(" + varying() + ")";
    return "((long) %s.invokeExact((%s) %s, %s))".formatted(helpers.virtualHandle(type, method), type, receiver,
        varying());
  }
}
