import java.math.BigInteger;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32;
import support.Trace;

/** The library's methods that compiled code replaces by calls of C++, and questions about classes that it answers. */
public class LibraryLeaves {
  static final Random RANDOM = new Random(7);

  static void arrays(byte[] a, byte[] b, char[] chars, int[] ints) {
    Trace.add(Arrays.equals(a, b));
    Trace.add(Arrays.hashCode(a) + 3L * Arrays.hashCode(chars) + 5L * Arrays.hashCode(ints));
    char[] otherChars = chars.clone();
    int[] otherInts = ints.clone();
    if (a.length % 2 == 1) {
      otherChars[chars.length - 1]++;
      otherInts[ints.length - 1]++;
    }
    Trace.add(Arrays.equals(chars, otherChars));
    Trace.add(Arrays.equals(ints, otherInts));
    Trace.add(new String(a, StandardCharsets.UTF_8));
    Trace.add(new StringBuilder("\u20ac").append(new String(a, StandardCharsets.ISO_8859_1)).substring(1));
    Trace.add(StandardCharsets.ISO_8859_1.encode(CharBuffer.wrap(chars)).hashCode());
    Trace.add(StandardCharsets.UTF_8.encode(CharBuffer.wrap(chars)).hashCode());
  }

  static void checksum(byte[] bytes, int n) {
    CRC32 crc = new CRC32();
    crc.update(-n);
    crc.update(bytes, bytes.length / 3, bytes.length / 2);
    Trace.add(crc.getValue());
  }

  static void numbers(BigInteger a, BigInteger b) {
    Trace.add(a.multiply(b).hashCode());
    Trace.add(a.multiply(a).hashCode());
    Trace.add(a.modPow(BigInteger.valueOf(19), b.setBit(0)).hashCode());
  }

  static void classes(Class<?> type, Object[] objects) {
    Trace.add((type.isArray() ? 1 : 0) + (type.isInterface() ? 2 : 0) + (type.isPrimitive() ? 4 : 0));
    Object[] copy = objects.clone();
    Trace.add(copy.getClass() == objects.getClass() && copy != objects && Arrays.equals(copy, objects));
  }

  static BigInteger number(int n) {
    int bits = 1 + RANDOM.nextInt(900);
    return n % 4 == 0 ? BigInteger.ONE.shiftLeft(bits / 32 * 32 + 32).subtract(BigInteger.ONE)
        : new BigInteger(bits, RANDOM);
  }

  public static void main(String[] args) {
    Class<?>[] types = {int.class, int[].class, Runnable.class, Runnable[].class, String.class, void.class};
    for (int n = 0; n < 600; n++) {
      byte[] bytes = new byte[n < 590 ? n % 70 : n];
      char[] chars = new char[bytes.length];
      int[] ints = new int[bytes.length];
      for (int i = 0; i < bytes.length; i++) {
        ints[i] = RANDOM.nextInt();
        chars[i] = (char) (ints[i] & (i == n % 83 ? 0x1ff : 0x7f));
        bytes[i] = (byte) chars[i];
      }
      byte[] other = bytes.clone();
      if (n % 3 == 1 && other.length > 0) other[n % other.length]++;
      arrays(bytes, n % 50 == 49 ? null : other, chars, ints);
      checksum(bytes, n);
      numbers(number(n), number(n / 2));
      classes(types[n % types.length], n % 2 == 0 ? types : new String[n]);
      if (n % 200 == 199) Trace.print(n);
    }
  }
}
