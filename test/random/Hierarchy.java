import java.util.ArrayList;
import java.util.List;

/** Chooses a program's types: a forest of classes with their fields, interfaces, arrays and boxes. */
final class Hierarchy {
  private static final String[] PRIMITIVES = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};
  private static final String[] BOXES = {"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"};

  /** An array comes after its element type, and a class after its superclass. */
  final List<RefType> types = new ArrayList<>();
  final List<RefType> classes = new ArrayList<>();
  final List<RefType> interfaces = new ArrayList<>();
  private final Dice dice;
  private int fields;

  Hierarchy(Dice dice) {
    this.dice = dice;
    addClasses();
    addInterfaces();
    addLibraryTypes();
    classes.forEach(this::addFields);
  }

  private RefType add(RefType.Kind kind, String name) {
    RefType type = new RefType(kind, name);
    types.add(type);
    return type;
  }

  private void addClasses() {
    // Some programs have a chain deeper than a display of superclasses is long.
    boolean deep = dice.oneIn(6);
    for (int i = 0, count = deep ? 13 : 6 + dice.below(6); i < count; i++) {
      RefType type = add(RefType.Kind.CLASS, "C" + i);
      if (i >= 2 && (deep || !dice.oneIn(5))) type.parent = deep ? classes.get(i - 1) : dice.pick(classes);
      classes.add(type);
    }
    for (RefType type : classes) {
      boolean isLeaf = classes.stream().noneMatch(other -> other.parent == type);
      type.isFinal = isLeaf && dice.oneIn(2);
      type.isAbstract = !isLeaf && dice.oneIn(4);
    }
  }

  private void addInterfaces() {
    for (int i = 0; i < 3; i++) {
      RefType type = add(RefType.Kind.INTERFACE, "I" + i);
      interfaces.add(type);
      for (int implementors = 1 + dice.below(1 + 3 * i); implementors > 0; implementors--) {
        RefType implementor = dice.pick(classes);
        if (!implementor.isSubtypeOf(type)) implementor.interfaces.add(type);
      }
    }
  }

  private void addLibraryTypes() {
    List<RefType> elements = new ArrayList<>(types);
    elements.add(add(RefType.Kind.STRING, "String"));
    int first = dice.below(PRIMITIVES.length);
    for (int i = 0; i < 3; i++) {
      int which = (first + 3 * i) % PRIMITIVES.length;
      RefType array = add(RefType.Kind.ARRAY, PRIMITIVES[which] + "[]");
      array.primitive = PRIMITIVES[which];
      elements.add(array);
      if (i > 0) add(RefType.Kind.BOX, BOXES[which]).primitive = PRIMITIVES[which];
    }
    dice.shuffle(elements);
    for (RefType element : elements.subList(0, 4)) add(RefType.Kind.ARRAY, element + "[]").element = element;
  }

  /** Classes have few fields, so that one class's reference lies where another has a number. */
  private void addFields(RefType type) {
    int least = type.parent == null ? 1 : 0;
    for (int i = least + dice.below(3); i > 0; i--) {
      type.scalars.add(new RefType.Scalar("f" + fields++, dice.oneIn(3) ? "long" : dice.pick(PRIMITIVES)));
    }
    for (int i = least + dice.below(2); i > 0; i--) {
      type.links.add(new RefType.Link(type, "f" + fields++, anyType(), dice.oneIn(4)));
    }
  }

  RefType anyType() {
    return dice.pick(dice.oneIn(3) ? classes : types);
  }

  /** The classes that an instance of the type can have. */
  List<RefType> instantiable(RefType type) {
    if (type.kind != RefType.Kind.CLASS && type.kind != RefType.Kind.INTERFACE) return List.of(type);
    return classes.stream().filter(other -> !other.isAbstract && other.isSubtypeOf(type)).toList();
  }

  List<RefType.Link> linksTo(RefType type) {
    return classes.stream().flatMap(holder -> holder.links.stream()).filter(link -> link.target() == type).toList();
  }

  List<RefType> arraysOf(RefType type) {
    return types.stream().filter(array -> array.element == type).toList();
  }

  /** An expression that makes an instance of the type from an int. */
  String make(RefType type, String seed) {
    return switch (type.kind) {
      case CLASS, INTERFACE -> "new " + dice.pick(instantiable(type)) + "(" + seed + ")";
      case ARRAY -> "Driver.new" + type.id() + "(" + seed + ", 8)";
      case BOX -> type + ".valueOf(" + RefType.narrow(type.primitive, seed) + ")";
      case STRING -> "World.TEXTS[" + seed + " & 3]";
    };
  }
}
