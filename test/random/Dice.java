import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded choices. The algorithm of java.util.Random is specified, so a seed means the same on every JDK. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = new Random(seed * 0x9e3779b97f4a7c15L);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  String pick(String... choices) {
    return choices[below(choices.length)];
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  void shuffle(List<?> items) {
    Collections.shuffle(items, random);
  }
}
