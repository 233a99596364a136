import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Usage: Batch FAMILY FIRST-SEED COUNT FOLDER [JAVAC-OPTIONS...]. Writes and compiles several programs of the family
 * `objects` or `arithmetic` in one process, each as FOLDER/SEED/SeedSEED.java with its classes in FOLDER/SEED/classes.
 */
public class Batch {
  public static void main(String[] args) throws IOException {
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    long first = Long.parseLong(args[1]);
    for (long seed = first; seed < first + Long.parseLong(args[2]); seed++) {
      String name = "Seed" + seed;
      Path folder = Files.createDirectories(Path.of(args[3], Long.toString(seed)));
      Path source = Files.writeString(folder.resolve(name + ".java"),
          args[0].equals("objects") ? ObjectGenerator.program(name, seed) : Generator.program(name, seed));
      List<String> arguments = new ArrayList<>(List.of(args).subList(4, args.length));
      arguments.addAll(List.of("-d", folder.resolve("classes").toString(), source.toString()));
      if (javac.run(System.err, System.err, arguments.toArray(String[]::new)) != 0) System.exit(1);
    }
  }
}
