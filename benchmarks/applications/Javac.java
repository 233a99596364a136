import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles generated sources with generics and lambdas in memory, then runs one of them. */
public class Javac extends Application {
  private static final String TEMPLATE = """
      import java.util.*;
      import java.util.function.*;
      import java.util.stream.*;

      public class Unit%1$d implements Supplier<String> {
          enum Size { SHORT, MEDIUM, LONG }
          sealed interface Tree<T> permits Leaf, Branch {}
          record Leaf<T>(T value) implements Tree<T> {}
          record Branch<T>(Tree<T> left, Tree<T> right) implements Tree<T> {}

          static <T> Tree<T> build(List<? extends T> items) {
              int half = items.size() / 2;
              return half == 0 ? new Leaf<>(items.get(0))
                      : new Branch<>(build(items.subList(0, half)), build(items.subList(half, items.size())));
          }

          static <T, R> R fold(Tree<T> tree, Function<? super T, ? extends R> leaf, BinaryOperator<R> join) {
              if (tree instanceof Branch<T> b) {
                  return join.apply(fold(b.left(), leaf, join), fold(b.right(), leaf, join));
              }
              return leaf.apply(((Leaf<T>) tree).value());
          }

          static Size size(String word) {
              return switch (word.length()) { case 2 -> Size.SHORT; case 4 -> Size.MEDIUM; default -> Size.LONG; };
          }

          public String get() {
              var words = Arrays.asList("%2$s".split(" "));
              Map<Size, List<String>> bySize = words.stream()
                      .sorted(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()))
                      .collect(Collectors.groupingBy(w -> size(w), TreeMap::new, Collectors.toList()));
              int weight = fold(build(words), String::hashCode, (a, b) -> a * %3$d + b);
              return bySize + ":" + weight + Unit%4$d.size(words.get(0));
          }
      }
      """;

  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final List<JavaFileObject> sources = new ArrayList<>();
  private final Map<String, ByteArrayOutputStream> classes = new TreeMap<>();

  private final JavaFileManager files =
      new ForwardingJavaFileManager<>(compiler.getStandardFileManager(null, null, null)) {
    @Override
    public JavaFileObject getJavaFileForOutput(Location at, String name, JavaFileObject.Kind kind, FileObject from) {
      return new SimpleJavaFileObject(URI.create("memory:/" + name + kind.extension), kind) {
        @Override
        public OutputStream openOutputStream() {
          return classes.computeIfAbsent(name, key -> new ByteArrayOutputStream());
        }
      };
    }
  };

  public Javac() {
    Rng rng = rng();
    int count = input(5);
    for (int i = 0; i < count; i++) {
      String text = TEMPLATE.formatted(i, rng.words(30), rng.nextInt(100), (i + 1) % count);
      sources.add(new SimpleJavaFileObject(URI.create("memory:/Unit" + i + ".java"), JavaFileObject.Kind.SOURCE) {
        @Override
        public CharSequence getCharContent(boolean ignoreErrors) {
          return text;
        }
      });
    }
  }

  @Override
  long run() throws ReflectiveOperationException {
    classes.clear();
    if (!compiler.getTask(null, files, null, List.of("-proc:none", "-Xlint:all"), null, sources).call()) {
      throw new IllegalStateException("compilation failed");
    }
    ClassLoader loader = new ClassLoader(null) {
      @Override
      protected Class<?> findClass(String name) {
        byte[] bytes = classes.get(name).toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
      }
    };
    // The bytes may change with the JDK's patch level; the names and the behaviour may not.
    Supplier<?> unit = (Supplier<?>) loader.loadClass("Unit0").getConstructor().newInstance();
    return mix(mix(0, classes.keySet().toString()), unit.get().toString());
  }

  @Override
  void close() throws IOException {
    files.close();
  }
}
