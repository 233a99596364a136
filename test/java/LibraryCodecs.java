// flags: -XX:SharkCompileOnly=java.util.Base64*,java.math.*,java.lang.String*,sun.nio.cs.*
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Bytes.RANDOM;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import support.Bytes;
import support.Trace;

/** The leaves for Base64, charsets and big integers, against the standards' answers and the library's own code. */
public class LibraryCodecs {
  static void decode(Base64.Decoder decoder, byte[] text) {
    // What is left in the array shows whether anything was written beyond the groups that were valid.
    byte[] bytes = new byte[text.length];
    try {
      Trace.add(decoder.decode(text, bytes));
    } catch (IllegalArgumentException e) {
      Trace.add(e);
    }
    Bytes.trace(bytes);
  }

  static void base64(String name, Base64.Encoder encoder, Base64.Decoder decoder) {
    // RFC 4648, section 10.
    if (!encoder.encodeToString("foobar".getBytes()).equals("Zm9vYmFy")) throw new AssertionError(name);
    Bytes.expect("666f6f626172", decoder.decode("Zm9vYmFy"));
    for (int round = 0; round < 256; round++) {
      byte[] bytes = Bytes.random(Bytes.length(round) + 4);
      byte[] text = encoder.encode(bytes);
      Bytes.trace(text);
      if (!Arrays.equals(decoder.decode(text), bytes)) throw new AssertionError(name + round);
      ByteBuffer part = encoder.encode(ByteBuffer.wrap(bytes).position(round % 4));
      Trace.add(decoder.decode(part).hashCode());
      byte[] inPlace = text.clone();
      if (round > 250) Trace.add(decoder.decode(inPlace, inPlace) + Arrays.hashCode(inPlace));
      text[RANDOM.nextInt(text.length)] = (byte) round;
      decode(decoder, text);
    }
    Trace.print(name);
  }

  /** ASCII, but for one character anywhere. */
  static void charsets() {
    for (int round = 0; round < 300; round++) {
      char[] chars = new char[Bytes.length(round % 2 == 0 ? 0 : 1) + 1];
      for (int i = 0; i < chars.length; i++) chars[i] = (char) (i * 7 & 0x7f);
      chars[RANDOM.nextInt(chars.length)] = "\u007f\u0080\u00ff\u0100\u8000".charAt(round % 5);
      int start = RANDOM.nextInt(Math.min(chars.length, 9));
      String text = new String(chars, start, chars.length - start);
      Trace.add(Arrays.hashCode(text.toCharArray()));
      Trace.add("\u20ac".concat(text));
      for (Charset charset : new Charset[] {UTF_8, ISO_8859_1, US_ASCII}) {
        byte[] bytes = text.getBytes(charset);
        Bytes.trace(bytes);
        Trace.add(new String(bytes, charset));
        Trace.add(charset.decode(charset.encode(CharBuffer.wrap(chars).position(start))).toString());
      }
    }
    Trace.print("charsets");
  }

  /** Sequences of each length, and then every first and second byte of one that is near a limit. */
  static void utf8() {
    int[] limits = {0x80, 0x80, 0x80, 0x800, 0xd800, 0x110000};
    for (int round = 0; round < 300; round++) {
      StringBuilder builder = new StringBuilder("\u20ac");
      for (int i = Bytes.length(round); i > 0; i--) builder.appendCodePoint(RANDOM.nextInt(limits[RANDOM.nextInt(6)]));
      byte[] bytes = builder.toString().getBytes(UTF_8);
      Trace.add(new String(bytes, UTF_8));
      Trace.add(new String(bytes, 0, Math.max(bytes.length - round % 4, 0), UTF_8));
    }
    int[] later = {0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0};
    for (int first = 0x7f; first <= 0xff; first++) {
      for (int second : later) {
        for (int length = 5; length <= 7; length++) {
          for (int last : new int[] {0x7f, 0x80, 0xbf, 0xc0}) {
            byte[] bytes = {(byte) 0xe2, (byte) 0x82, (byte) 0xac, (byte) first, (byte) second, (byte) 0xbf, 0};
            if (length > 5) bytes[length - 1] = (byte) last;
            Trace.add(new String(bytes, 0, length, UTF_8));
          }
        }
      }
    }
    Trace.print("UTF-8");
  }

  /** Runs of ones make the longest carries. */
  static BigInteger number(int mostBits) {
    int bits = 1 + RANDOM.nextInt(mostBits);
    return RANDOM.nextInt(4) == 0 ? BigInteger.ONE.shiftLeft(bits / 32 * 32 + 32).subtract(BigInteger.ONE)
        : new BigInteger(bits, RANDOM);
  }

  static void integers() {
    for (int round = 0; round < 300; round++) {
      int bits = round % 100 == 99 ? 20_000 : round % 10 == 0 ? 4500 : round % 2 == 0 ? 900 : 200;
      BigInteger a = number(bits);
      BigInteger b = number(bits);
      Trace.add(a.multiply(b).hashCode());
      Trace.add(a.multiply(a).hashCode());
      Trace.add(a.pow(2).hashCode());
      Trace.add(a.modPow(BigInteger.valueOf(round % 23), b.setBit(0)).hashCode());
    }
    Trace.add(BigInteger.ONE.shiftLeft(100_000).subtract(BigInteger.ONE).multiply(number(2500)).hashCode());
    // Fermat's little theorem, for a Mersenne prime.
    BigInteger prime = BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE);
    if (!BigInteger.TEN.modPow(prime, prime).equals(BigInteger.TEN)) throw new AssertionError();
    Trace.print("integers");
  }

  public static void main(String[] args) {
    base64("basic", Base64.getEncoder(), Base64.getDecoder());
    base64("URL", Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
    base64("MIME", Base64.getMimeEncoder(), Base64.getMimeDecoder());
    charsets();
    utf8();
    integers();
  }
}
