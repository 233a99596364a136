import java.util.List;
import java.util.stream.Collectors;

/** Writes the classes and interfaces of a hierarchy, and the carriers through which values travel as Object. */
final class Declarations {
  static final int CARRIERS = 6;

  private final Dice dice;
  private final Hierarchy hierarchy;
  private final Source out;

  Declarations(Dice dice, Hierarchy hierarchy, Source out) {
    this.dice = dice;
    this.hierarchy = hierarchy;
    this.out = out;
  }

  void write() {
    hierarchy.interfaces.forEach(this::writeInterface);
    hierarchy.classes.forEach(this::writeClass);
    for (int i = 0; i < CARRIERS; i++) writeCarrier(i);
    for (RefType type : hierarchy.types) {
      // The compiler's bridges to these methods hold casts.
      out.open("static final class Cell%s extends Cell<%s>", type.id(), type);
      out.add("Cell%s(%s value) { super(value); }", type.id(), type);
      out.add("%s get() { return value; }", type);
      out.add("Cell<%s> set(%1$s next) { value = next; return this; }", type).close();
    }
  }

  private void writeInterface(RefType type) {
    out.open("interface %s", type).add("long call%s(int x);", type);
    out.add("default long relay%s(int x) { return call%1$s(x + %d) * 3; }", type, dice.below(9)).close();
  }

  private void writeClass(RefType type) {
    String interfaces = type.interfaces.stream().map(RefType::toString).collect(Collectors.joining(", "));
    out.open("static %sclass %s%s%s", type.isFinal ? "final " : type.isAbstract ? "abstract " : "", type,
        type.parent == null ? "" : " extends " + type.parent, interfaces.isEmpty() ? "" : " implements " + interfaces);
    for (RefType.Scalar field : type.scalars) out.add("%s%s %s;", volatility(), field.type(), field.name());
    for (RefType.Link link : type.links) {
      out.add("%s%s %s = %s;", volatility(), link.erased() ? "Object" : link.target(), link.name(),
          link.target().shared());
    }
    out.open("%s(int x)", type);
    if (type.parent != null) out.add("super(x + 1);");
    for (RefType.Scalar field : type.scalars) {
      // A long that is taken for a reference points at no memory.
      String value = field.type().equals("long") ? "(World.POISON + 8 * x)" : "(x + " + dice.below(99) + ")";
      out.add("%s = %s;", field.name(), RefType.narrow(field.type(), value));
    }
    out.close();

    if (type.parent == null || dice.oneIn(2)) writeMethod(type, "value");
    // Only a late subclass overrides this one.
    writeMethod(type, "sole" + type);
    out.add("%s self() { return this; }", type);
    for (RefType implemented : hierarchy.interfaces) {
      if (!type.isSubtypeOf(implemented)) continue;
      if (type.interfaces.contains(implemented) || dice.oneIn(3)) writeMethod(type, "call" + implemented);
      if (dice.oneIn(4)) writeMethod(type, "relay" + implemented);
    }
    out.close();
    if (!type.isFinal) writeLateSubclass(type);
  }

  private String volatility() {
    return dice.oneIn(16) ? "volatile " : "";
  }

  private void writeMethod(RefType type, String name) {
    RefType.Scalar field = dice.pick(type.allScalars());
    String result = RefType.widen(field.type(), field.name()) + dice.pick(" + x", " * x", " ^ x") + " - "
        + dice.below(99);
    if (type.parent != null && dice.oneIn(4)) result += " + super.value(x)";
    String effect = dice.oneIn(6) ? field.name() + " = " + RefType.narrow(field.type(), "x") + "; " : "";
    out.add("public %slong %s(int x) { %sreturn %s; }", dice.oneIn(6) ? "synchronized " : "", name, effect, result);
  }

  /** No other class names it but to call `make`, so it is loaded after code that did not expect it was compiled. */
  private void writeLateSubclass(RefType type) {
    out.open("static final class Late%s extends %1$s", type).add("Late%s(int x) { super(x); }", type);
    out.add("static Object make(int x) { return new Late%s(x); }", type);
    out.add("public long value(int x) { return ~x; }");
    for (RefType base = type; base != null; base = base.parent) {
      out.add("public long sole%s(int x) { return x; }", base);
    }
    for (RefType implemented : hierarchy.interfaces) {
      if (type.isSubtypeOf(implemented)) out.add("public long call%s(int x) { return -x; }", implemented);
    }
    out.close();
  }

  private void writeCarrier(int number) {
    out.open("static %sclass Carrier%d extends Carrier", dice.pick("", "final "), number);
    for (int i = dice.below(3); i > 0; i--) out.add("long pad%d = World.POISON;", i);
    List<String> form = dice.pick(List.of(List.of("Object", "value", "held"),
        List.of("Object[]", "new Object[] {value}", "held[0]"),
        List.of("Cell<Object>", "new Cell<>(value)", "held.get()")));
    out.add("%s%s held;", dice.pick("", "final "), form.get(0));
    out.add("Carrier%d(Object value) { held = %s; }", number, form.get(1));
    out.add("public %sObject next() { return %s; }", dice.oneIn(6) ? "synchronized " : "", form.get(2));
    if (!dice.oneIn(3)) out.add("public Object pass(Object value) { World.effects += %d; return value; }", number);
    out.close();
  }
}
