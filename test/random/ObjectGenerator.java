/**
 * Usage: ObjectGenerator CLASS-NAME SEED. Prints a random Java program that is deterministic and ends soon.
 *
 * <p>Its methods pass objects of a random class hierarchy through casts, calls, arrays, handlers and monitors. Each
 * runs with tame inputs until Shark has optimised it, and then with inputs that break one assumption at a time.
 */
public class ObjectGenerator {
  private static final int SUBJECTS = 16;
  /** The library and the constructors would take most of the compiler's time. They are inlined all the same. */
  private static final String HEADER = """
      // flags: -XX:SharkCompileOnly=%s$*,*LambdaForm$*/*,*$Holder::*,!*$Driver::*,!*::<init>
      import java.lang.invoke.MethodHandle;
      import java.lang.invoke.MethodHandles;
      import java.lang.invoke.MethodType;
      import java.lang.invoke.VarHandle;
      import support.Trace;

      @SuppressWarnings("unchecked")
      """;

  public static void main(String[] args) {
    System.out.print(program(args[0], Long.parseLong(args[1])));
  }

  static String program(String name, long seed) {
    Dice dice = new Dice(seed);
    Hierarchy hierarchy = new Hierarchy(dice);
    Source code = new Source().add(Harness.LIBRARY);
    Source driver = new Source();
    Source main = new Source();
    Helpers helpers = new Helpers(dice, code);
    // Method handles are slow to start, so only some programs have them.
    boolean mayUseHandles = dice.oneIn(2);
    for (int number = 0; number < SUBJECTS; number++) {
      Subject subject = new Subject(dice, hierarchy, helpers, number, mayUseHandles);
      subject.writeMethod(code);
      main.add(subject.writeDriver(driver)).add("Trace.print(\"m%d\");", number);
    }

    Source out = new Source().add(HEADER, name).open("public class %s", name).add(Harness.TYPES);
    new Declarations(dice, hierarchy, out).write();
    Harness harness = new Harness(hierarchy, out);
    harness.writeWorld();
    out.add(Source.block("static final class Code", code.toString()));
    out.open("static final class Driver");
    harness.writeDriver(SUBJECTS);
    out.add(driver.toString()).add(Source.block("static void run()", main.toString())).close();
    return out.add("public static void main(String[] args) { Driver.run(); }").close().toString();
  }
}
