import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Moves code into small methods, which the compiler is likely to inline, and calls them directly or through lambdas
 * and method handles. A check may thus lie in another frame than the value that it tests or the access that it guards.
 */
final class Helpers {
  private final Dice dice;
  private final Source out;
  private int count;

  Helpers(Dice dice, Source out) {
    this.dice = dice;
    this.out = out;
  }

  /** Returns an expression with the value of the given one, which has the type `result`. */
  String expression(Scope scope, String result, String value) {
    return body(scope, result, "return " + value + ";");
  }

  /** Returns an expression that runs the body of a method. */
  String body(Scope scope, String result, String body) {
    Map<String, String> variables = scope.freeIn(body);
    String name = "h" + count++;
    String parameters = variables.entrySet().stream().map(entry -> entry.getValue() + " " + entry.getKey())
        .collect(Collectors.joining(", "));
    String arguments = String.join(", ", variables.keySet());
    if (scope.has(Scope.Feature.HANDLERS) && dice.oneIn(5)) {
      body = Source.block("try", body) + "finally { World.effects++; }";
    }
    String lock = scope.has(Scope.Feature.MONITORS) && dice.oneIn(3) ? "synchronized " : "";
    out.add(Source.block("static %s%s %s(%s) throws Throwable".formatted(lock, result, name, parameters), body));

    if (scope.has(Scope.Feature.HANDLES) && dice.oneIn(2)) return throughHandle(scope, name, result, variables);
    if (!scope.has(Scope.Feature.LAMBDAS) || dice.oneIn(3)) return name + "(" + arguments + ")";
    if (dice.oneIn(2)) {
      out.add("interface F%s { %s apply(%s) throws Throwable; }", name, result, parameters);
      out.add("static %sF%s L%2$s = Code::%2$s;", dice.pick("", "final "), name);
      return "L" + name + ".apply(" + arguments + ")";
    }
    out.open("static %s %sLater(%s) throws Throwable", result, name, parameters);
    out.add("Thunk<%s> thunk = () -> %s(%s);", result.equals("long") ? "Long" : result, name, arguments);
    // A call that all of them share has a mixed profile.
    out.add(dice.oneIn(2) ? "return thunk.force();" : "return force(thunk);").close();
    return name + "Later(" + arguments + ")";
  }

  private String throughHandle(Scope scope, String name, String result, Map<String, String> variables) {
    List<String> types = variables.values().stream().map(type -> type.replace("<?>", "")).toList();
    String literals = types.stream().map(type -> ", " + type + ".class").collect(Collectors.joining());
    String handle = "find(\"%s\", %s.class%s)".formatted(name, result, literals);
    String arguments = String.join(", ", variables.keySet());
    String invoke = "invokeExact";
    switch (dice.below(6)) {
      case 0 -> {
        handle += ".asType(MethodType.genericMethodType(" + types.size() + "))";
        arguments = variables.keySet().stream().map(variable -> "(Object) " + variable)
            .collect(Collectors.joining(", "));
        return "((%s) (Object) %s.invokeExact(%s))".formatted(result, field(name, handle), arguments);
      }
      case 1 -> {
        handle = "unless(" + handle + ")";
        arguments = scope.inputs.get(Inputs.Role.RARE) + (arguments.isEmpty() ? "" : ", " + arguments);
      }
      case 2 -> invoke = "invoke";
      case 3 -> handle = "orZero(" + handle + ")";
      default -> { }
    }
    return "((%s) %s.%s(%s))".formatted(result, field(name, handle), invoke, arguments);
  }

  private String field(String name, String handle) {
    out.add("static %sMethodHandle H%s = %s;", dice.oneIn(4) ? "" : "final ", name, handle);
    return "H" + name;
  }

  /** Returns the name of a handle that casts an Object to the type. */
  String castHandle(RefType type) {
    String handle = "MethodHandles.identity(Object.class).asType(MethodType.methodType(%s.class, Object.class))";
    return field("h" + count++, handle.formatted(type));
  }

  /** Returns the name of a handle that calls a method of the type which takes an int and returns a long. */
  String virtualHandle(RefType type, String method) {
    return field("h" + count++, "findVirtual(" + type + ".class, \"" + method + "\")");
  }

  /** Returns the name of a VarHandle for the field. */
  String varHandle(RefType.Link link) {
    String type = link.erased() ? "Object" : link.target().name;
    return varHandle("findField(%s.class, \"%s\", %s.class)".formatted(link.holder(), link.name(), type));
  }

  /** Returns the name of a VarHandle for the elements of arrays of the type. */
  String elementHandle(String arrayType) {
    return varHandle("MethodHandles.arrayElementVarHandle(" + arrayType + ".class)");
  }

  private String varHandle(String handle) {
    out.add("static %sVarHandle V%d = %s;", dice.oneIn(5) ? "" : "final ", count, handle);
    return "V" + count++;
  }
}
