// packages: kotlin
// classpath: kotlin-compiler.jar libtrove-intellij.jar org.jetbrains.annotations-common.jar
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jetbrains.kotlin.cli.common.ExitCode;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

/** Compiles generated Kotlin sources, with data classes, smart casts, lambdas and inline functions. */
public class Kotlinc extends Application {
  private static final String UNIT = """
      sealed class Item# { abstract val price: Int }
      data class Book#(val title: String, override val price: Int) : Item#()
      data class Bundle#(val items: List<Item#>, val off: Int) : Item#() {
        override val price get() = items.map { it.price }.sum() - off
      }
      fun titles(item: Item#): List<String> = when (item) {
        is Book# -> if (item.price > #) listOf(item.title) else emptyList()
        is Bundle# -> item.items.sortedBy { it.price }.flatMap { titles(it) }.map { "$it/@" }
      }
      fun index#(items: List<Item#>) = items.flatMap { titles(it) }.groupBy { it.first() }.mapValues { it.value.size }
      """;

  private final OutputFolder folder = new OutputFolder("kotlinc");
  private final String[] arguments;

  public Kotlinc() throws IOException {
    Rng rng = rng();
    StringBuilder source = new StringBuilder();
    for (int i = input(3); i > 0; i--) source.append(UNIT.replace("#", Integer.toString(i)).replace("@", rng.word()));
    Path file = Files.writeString(folder.path().resolve("Shops.kt"), source);
    // This compiler can read neither the version nor the classes of a newer JDK.
    System.setProperty("java.version", "17");
    arguments = new String[] {"-kotlin-home", "/usr/share/kotlin/kotlinc", "-jdk-home", "/usr/lib/jvm/default-java",
        "-d", folder.path().toString(), file.toString()};
  }

  @Override
  long run() throws IOException {
    if (new K2JVMCompiler().exec(System.err, arguments) != ExitCode.OK) {
      throw new IllegalStateException("the sources do not compile");
    }
    return folder.checksum();
  }

  @Override
  void close() throws IOException {
    folder.delete();
  }
}
