// packages: scala
// classpath: scala-compiler.jar scala-library.jar scala-reflect.jar
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compiles generated Scala sources, with case classes, patterns, closures and implicits. */
public class Scalac extends Application {
  private static final String UNIT = """
      package shop#
      sealed trait Item { def price: Int }
      case class Book(title: String, price: Int) extends Item
      case class Bundle(items: List[Item], off: Int) extends Item { def price = items.map(_.price).sum - off }
      object Shop {
        implicit val byPrice: Ordering[Item] = Ordering.by(_.price)
        def titles(item: Item): List[String] = item match {
          case Book(title, price) if price > # => List(title)
          case Bundle(items, _) => for (each <- items.sorted; title <- titles(each)) yield s"$title/@"
          case _ => Nil
        }
        def index(items: Seq[Item]) = items.flatMap(titles).groupBy(_.head).map { case (k, v) => k -> v.size }
      }
      """;

  private final OutputFolder folder = new OutputFolder("scalac");
  private final String[] arguments;

  public Scalac() throws IOException {
    Rng rng = rng();
    StringBuilder source = new StringBuilder();
    for (int i = input(3); i > 0; i--) {
      String unit = UNIT.replace("#", Integer.toString(i)).replace("@", rng.word());
      source.append(unit.replaceFirst("\n", " {\n")).append("}\n");
    }
    Path file = Files.writeString(folder.path().resolve("Shops.scala"), source);
    String library = "/usr/share/java/scala-library.jar";
    arguments = new String[] {"-classpath", library, "-d", folder.path().toString(), file.toString()};
  }

  @Override
  long run() throws IOException {
    scala.tools.nsc.MainClass compiler = new scala.tools.nsc.MainClass();
    compiler.process(arguments);
    if (compiler.reporter().hasErrors()) throw new IllegalStateException("the sources do not compile");
    return folder.checksum();
  }

  @Override
  void close() throws IOException {
    folder.delete();
  }
}
