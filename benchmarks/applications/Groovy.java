// packages: groovy
// classpath: ../groovy/embeddable/groovy-all-2.4.21-indy.jar
// classpath: asm.jar asm-commons.jar asm-tree.jar asm-util.jar antlr.jar
import groovy.lang.GroovyShell;
import groovy.lang.Script;
import org.codehaus.groovy.control.CompilerConfiguration;

/** Runs Groovy compiled to invokedynamic: guarded call sites, closures, operators and methodMissing. */
public class Groovy extends Application {
  private static final String SCRIPT = """
      class Money implements Comparable {
          def cents
          def plus(other) { new Money(cents: cents + other.cents) }
          def multiply(factor) { new Money(cents: cents * factor) }
          int compareTo(other) { cents <=> other.cents }
          String toString() { "${cents.intdiv(100)}.${cents % 100}" }
      }

      class Outline {
          def lines = []
          def methodMissing(String name, args) {
              lines << "$name(${args[0]})"
              if (args.size() > 1) with(args[1])
          }
      }

      def collatz(n) {
          def steps = 0
          while (n != 1) {
              n = n % 2 ? 3 * n + 1 : n >> 1
              steps++
          }
          steps
      }

      def report(text) {
          def orders = text.tokenize().withIndex().collect { word, i ->
              [item: word, price: new Money(cents: collatz(i + 1)) * word.size()]
          }
          def outline = new Outline()
          orders.groupBy { it.item[0] }.sort().each { initial, group ->
              outline.section(initial) {
                  total(group*.price.inject { a, b -> a + b })
                  dearest(group.max { it.price }.item)
                  matching(group.count { it.item ==~ /.*[aeo]/ })
              }
          }
          outline.lines.join(';')
      }
      """;

  private final Script script;
  private final String text = rng().words(input(6_000));

  public Groovy() {
    CompilerConfiguration configuration = new CompilerConfiguration();
    configuration.getOptimizationOptions().put("indy", true);
    configuration.getOptimizationOptions().put("int", false);
    script = new GroovyShell(configuration).parse(SCRIPT, "Report.groovy");
  }

  @Override
  long run() {
    return mix(0, script.invokeMethod("report", text).toString());
  }
}
