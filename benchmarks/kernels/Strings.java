/** Building, searching, cutting, comparing and hashing text. */
public class Strings extends Benchmark {
  private static final String[] WORDS = {"reef", "thresher", "tail", "pelagic", "fin", "mackerel", "gill", "current"};

  private static long sentence(int state) {
    StringBuilder builder = new StringBuilder();
    for (int i = 0; i < 40; i++) {
      state = next(state);
      builder.append(WORDS[state >>> 29]).append(state >> 20).append(' ');
    }
    String text = builder.toString();
    long checksum = text.indexOf("mackerel1");
    String previous = "";
    for (int start = 0, end; (end = text.indexOf(' ', start)) >= 0; start = end + 1) {
      String word = text.substring(start, end);
      checksum = checksum * 31 + word.hashCode() + word.compareTo(previous) + word.charAt(2);
      previous = word;
    }
    return checksum;
  }

  @Override
  long run() {
    long checksum = 0;
    for (int i = 0; i < 600; i++) checksum += sentence(i);
    return checksum;
  }
}
