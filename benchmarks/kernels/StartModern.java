import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Start-up: the first use of lambdas, streams, records, concatenation and formatting. */
public class StartModern {
  record Word(String text, int length) {}

  public static void main(String[] args) {
    String line = Stream.of("one", "three", "eleven")
        .map(text -> new Word(text, text.length()))
        .map(word -> word + "=" + String.format("%04x", word.length()))
        .collect(Collectors.joining(", "));
    System.out.println(line);
  }
}
