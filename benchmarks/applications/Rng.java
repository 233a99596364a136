/** Deterministic input generator (64-bit linear congruential). Not thread-safe. */
public final class Rng {
  private static final String CONSONANTS = "bdfgklmnprstvz";
  private static final String VOWELS = "aeiou";

  private long state;

  Rng(long seed) {
    state = seed;
  }

  private long step() {
    return state = state * 6364136223846793005L + 1442695040888963407L;
  }

  public int nextInt(int bound) {
    return (int) (step() >>> 33) % bound;
  }

  public int[] ints(int count, int bound) {
    int[] values = new int[count];
    for (int i = 0; i < count; i++) values[i] = nextInt(bound);
    return values;
  }

  /** A word of one to three syllables; as in real text, the short ones recur often. */
  public String word() {
    StringBuilder word = new StringBuilder();
    for (int n = nextInt(3); n >= 0; n--) {
      word.append(CONSONANTS.charAt(nextInt(CONSONANTS.length())));
      word.append(VOWELS.charAt(nextInt(VOWELS.length())));
    }
    return word.toString();
  }

  /** {@code count} words separated by single spaces. */
  public String words(int count) {
    StringBuilder text = new StringBuilder(word());
    for (int i = 1; i < count; i++) {
      text.append(' ').append(word());
    }
    return text.toString();
  }
}
