import java.util.ArrayList;
import java.util.List;

/** A reference type of a generated program. */
final class RefType {
  enum Kind { CLASS, INTERFACE, ARRAY, BOX, STRING }

  /** A field of a primitive type. */
  record Scalar(String name, String type) {}

  /** A field that holds a `target` for as long as the program is tame. An erased one is declared as Object. */
  record Link(RefType holder, String name, RefType target, boolean erased) {}

  final Kind kind;
  final String name;
  final List<RefType> interfaces = new ArrayList<>();
  final List<Scalar> scalars = new ArrayList<>();
  final List<Link> links = new ArrayList<>();
  RefType parent;
  /** The element type of an array of references. */
  RefType element;
  /** What a box or any other array holds. */
  String primitive;
  boolean isAbstract;
  boolean isFinal;

  RefType(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** The name as a part of an identifier. */
  String id() {
    return name.replace("[]", "Array");
  }

  /** The instance that links lead to at first. */
  String shared() {
    return "World.the" + id();
  }

  boolean isSubtypeOf(RefType other) {
    if (this == other) return true;
    if (element != null) return other.element != null && element.isSubtypeOf(other.element);
    return interfaces.contains(other) || (parent != null && parent.isSubtypeOf(other));
  }

  /** This class and its superclasses. */
  List<RefType> lineage() {
    List<RefType> classes = new ArrayList<>();
    for (RefType type = this; type != null; type = type.parent) classes.add(type);
    return classes;
  }

  List<Scalar> allScalars() {
    return lineage().stream().flatMap(type -> type.scalars.stream()).toList();
  }

  List<Link> allLinks() {
    return lineage().stream().flatMap(type -> type.links.stream()).toList();
  }

  /** Turns a long expression into one of a primitive type. */
  static String narrow(String primitive, String value) {
    return primitive.equals("boolean") ? "((" + value + " & 1) != 0)" : "((" + primitive + ") " + value + ")";
  }

  /** Turns an expression of a primitive type into a long one. */
  static String widen(String primitive, String value) {
    return primitive.equals("boolean") ? "(" + value + " ? 1L : 0L)" : "((long) " + value + ")";
  }

  @Override
  public String toString() {
    return name;
  }
}
