import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What the code of one generated method may use: its features, its types, and the variables that are in scope. */
final class Scope {
  /**
   * A method has only some of these. One call or store in a loop is enough to keep loads from being hoisted, and one
   * handler changes how every check fails, so methods that had them all would try few optimisations.
   */
  enum Feature { ALLOCATION, CALLS, CARRIERS, HANDLERS, HANDLES, HELPERS, LAMBDAS, MIRRORS, MONITORS, STORES }

  /** An erased variable is declared as Object, and holds a `type` while the program is tame. */
  record Local(String name, RefType type, boolean erased) {}

  final Inputs inputs;
  final List<Local> locals = new ArrayList<>();
  /** The counters of the enclosing loops, which run within 0 to 7 while the program is tame. */
  final List<String> counters = new ArrayList<>();
  private final Dice dice;
  private final Set<Feature> features = EnumSet.noneOf(Feature.class);
  private final List<RefType> palette = new ArrayList<>();
  private int names;

  Scope(Dice dice, Hierarchy hierarchy, boolean mayUseHandles) {
    this.dice = dice;
    inputs = new Inputs(dice, hierarchy);
    int odds = 2 + dice.below(4);
    for (Feature feature : Feature.values()) {
      if (dice.oneIn(feature == Feature.HELPERS ? 2 : odds)) features.add(feature);
    }
    if (!mayUseHandles) features.remove(Feature.HANDLES);
    palette.add(dice.pick(hierarchy.classes));
    for (int i = dice.below(3); i > 0; i--) palette.add(hierarchy.anyType());
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  /** A method keeps to a few types, so that its statements meet the same values. */
  RefType anyType() {
    return dice.pick(palette);
  }

  RefType anyClass() {
    return dice.pick(palette.stream().filter(type -> type.kind == RefType.Kind.CLASS).toList());
  }

  String newName(String prefix) {
    return prefix + names++;
  }

  List<String> localsOf(RefType type, boolean erased) {
    return locals.stream().filter(local -> local.erased == erased && local.type.isSubtypeOf(type)).map(Local::name)
        .toList();
  }

  /** The variables in scope that the code names, with their declared types. */
  Map<String, String> freeIn(String code) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Inputs.Input input : inputs.all) variables.put(input.name(), input.type());
    for (Local local : locals) variables.put(local.name, local.erased ? "Object" : local.type.name);
    for (String counter : counters) variables.put(counter, "int");
    variables.put("s", "long");
    variables.keySet().removeIf(name -> !Pattern.compile("\\b" + name + "\\b").matcher(code).find());
    return variables;
  }
}
