// since: 21
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import support.Trace;

/** The methods that compiled code replaces only in the newer library, or that mean something else there. */
public class NewIntrinsics {
  static void text(char[] chars) {
    String text = new String(chars);
    Trace.add(text);
    Trace.add(text.length());
    Trace.add(new StringBuilder("\u20ac").append(text).substring(1));
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    Trace.add(Arrays.hashCode(bytes));
    Trace.add(new String(bytes, StandardCharsets.UTF_8));
    Trace.add(new String(bytes, StandardCharsets.US_ASCII));
    Trace.add(ByteBuffer.wrap(bytes).position(bytes.length / 3).hashCode());
    short[] shorts = new short[chars.length];
    for (int i = 0; i < chars.length; i++) shorts[i] = (short) -chars[i];
    Trace.add(Arrays.hashCode(shorts));
  }

  static void numbers(long a, long b) {
    Trace.add(Math.unsignedMultiplyHigh(a, b) + Long.compress(a, b) + Long.remainderUnsigned(a, b | 1));
    Trace.add(StrictMath.sqrt(a));
    try {
      Trace.add(java.util.Objects.checkIndex(a, b));
    } catch (IndexOutOfBoundsException e) {
      Trace.add(e);
    }
  }

  public static void main(String[] args) {
    Random random = new Random(9);
    for (int round = 0; round < 12_000; round++) {
      char[] chars = new char[random.nextInt(round % 64 == 0 ? 600 : 12)];
      for (int i = 0; i < chars.length; i++) chars[i] = (char) ('a' + i % 26);
      if (chars.length > 0) chars[random.nextInt(chars.length)] = "z\u00e9\u20ac".charAt(round % 3);
      text(chars);
    }
    Trace.print("text");
    for (int i = 0; i < 10_000; i++) numbers(i, (1L << 40) + i);
    for (int i = 0; i < 100; i++) numbers(random.nextLong() >> i, random.nextLong() >> i);
    Trace.print("numbers");
  }
}
