package support;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;

/** Seeded input for the tests of ciphers, digests and codecs. */
public final class Bytes {
  public static final Random RANDOM = new Random(22);

  private static final byte[] POOL = new byte[1 << 18];

  static {
    RANDOM.nextBytes(POOL);
  }

  private Bytes() {}

  public static byte[] random(int count) {
    int start = RANDOM.nextInt(POOL.length - count);
    return Arrays.copyOfRange(POOL, start, start + count);
  }

  /** Mostly a few blocks, at times enough for the widest loops, and once so many that the world may stop meanwhile. */
  public static int length(int round) {
    return round == 150 ? 70_001 : RANDOM.nextInt(round % 8 == 0 ? 1200 : 140);
  }

  /** A direct buffer whose remaining bytes are these, at any alignment. */
  public static ByteBuffer direct(byte[] bytes) {
    int start = RANDOM.nextInt(9);
    return ByteBuffer.allocateDirect(start + bytes.length).position(start).put(bytes).position(start);
  }

  public static byte[] hex(String text) {
    return HexFormat.of().parseHex(text);
  }

  public static void expect(String answer, byte[] bytes) {
    String text = HexFormat.of().formatHex(bytes);
    if (!text.equals(answer)) throw new AssertionError(text + " for " + answer);
  }

  public static void trace(byte[] bytes) {
    Trace.add(Arrays.hashCode(bytes));
  }
}
