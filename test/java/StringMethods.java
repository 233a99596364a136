import java.nio.charset.StandardCharsets;
import support.Trace;

/** String's hot methods on Latin-1 and UTF-16 text, at lengths around a word's and a vector's. */
public class StringMethods {
  /** Mostly one alphabet, with one odd character at a place that varies. */
  static String text(int length, char odd, int at) {
    char[] chars = new char[length];
    for (int i = 0; i < length; i++) chars[i] = i == at ? odd : (char) ('a' + i % 5);
    return new String(chars);
  }

  static void compare(String a, String b) {
    Trace.add(a.equals(b));
    Trace.add(a.compareTo(b));
    Trace.add(a.hashCode());
    Trace.add(a.startsWith(b) || a.endsWith(b));
  }

  static void search(String a, String b, char c, int from) {
    Trace.add(a.indexOf(c) + 100 * a.indexOf(c, from) + 10000 * a.lastIndexOf(c));
    Trace.add(a.indexOf(b.substring(b.length() * 3 / 4), from) + 100 * a.indexOf(b) + 10000 * a.indexOf(c + 0x10000));
  }

  static void convert(String a, char c) {
    Trace.add(new String(a.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
    Trace.add(new String(a.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.US_ASCII));
    Trace.add(String.valueOf(a.toCharArray()).replace(c, '!').concat(a));
  }

  static void build(String a, char c, int n) {
    StringBuilder builder = new StringBuilder().append(n).append(a).append(c).append((long) n << 31).append(n < 5);
    builder.setCharAt(0, c);
    Trace.add(builder.insert(1, a).deleteCharAt(2).toString());
    Trace.add(a.charAt(n) + a.substring(n, n + 1));
  }

  public static void main(String[] args) {
    char[] odd = {'z', '\0', '\u0080', '\u00ff', '\u0100', '\u6100', '\uffff', '\ud800'};
    for (int n = 0; n < 4000; n++) {
      // Only ASCII at first, so that the other coder arrives in compiled code.
      int kinds = n < 1000 ? 2 : odd.length;
      char c = odd[n % kinds];
      String a = text(n % 67 + (n < 1000 ? 8 : 0), c, n % 41);
      String b = text(n % 3 == 0 ? a.length() : n % 37, odd[n / 5 % kinds], n % 2 == 0 ? n % 41 : n % 13);
      compare(a, b);
      search(a, b, c, n % 11 - 2);
      if (n % 3 == 0) convert(a, c);
      try {
        build(a, c, n < 1000 ? n % 8 : n % 9 - 1);
      } catch (StringIndexOutOfBoundsException e) {
        Trace.add(e);
      }
      if (n % 1000 == 999) Trace.print(n);
    }
    String built = text(3, 'a', 0);
    System.out.println((built == "abc") + " " + (built.intern() == "abc") + " " + "\0\u20ac\ud83d\ude00".hashCode());
  }
}
