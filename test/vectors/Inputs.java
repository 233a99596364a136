import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;

/** What a generated method reads and writes. */
final class Inputs {
  static final int LENGTH = 140;

  private static final long[] INTEGER_EDGES = {
    0, 1, -1, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65, 127, -128, 255, 32767, -32768, 65535,
    Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE,
    (1L << 60) + (1L << 36) + 1, // by way of a double, it would be rounded to a float wrongly
  };
  private static final double[] FLOATING_EDGES = {
    0.0, -0.0, 1, -1, 0.5, -1.5, 300.7, 0x1p31, -0x1p31, 0x1p63, -0x1p63, 1e10, Double.NaN,
    Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, Double.MIN_VALUE,
    Float.MAX_VALUE, Float.MIN_VALUE, -Float.MIN_VALUE, Float.MIN_NORMAL,
  };
  private static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(LENGTH);

  final boolean[] booleans = new boolean[LENGTH];
  final char[] chars = new char[LENGTH];
  final byte[] bytes = new byte[LENGTH];
  final short[] shorts = new short[LENGTH];
  final int[] ints = new int[LENGTH];
  final long[] longs = new long[LENGTH];
  final float[] floats = new float[LENGTH];
  final double[] doubles = new double[LENGTH];
  final byte[] smallbytes = new byte[LENGTH];
  final short[] smallshorts = new short[LENGTH];
  final int[] smallints = new int[LENGTH];
  final long[] smalllongs = new long[LENGTH];
  final float[] smallfloats = new float[LENGTH];
  final double[] smalldoubles = new double[LENGTH];
  final int[] map = new int[LENGTH];
  final int at;
  /** It may have indexes that are out of range, and zeros to divide by. */
  final boolean isFaulty;
  /** It comes after the method has been compiled. */
  final boolean isLate;

  private final Inputs original;
  private final boolean isDirect;
  private int asked;
  private int kept;

  Inputs(Random dice, boolean isFaulty, boolean isLate) {
    this.isFaulty = isFaulty;
    this.isLate = isLate;
    original = this;
    isDirect = dice.nextBoolean();
    at = isFaulty && dice.nextBoolean() ? dice.nextInt(3 * LENGTH) - LENGTH : dice.nextInt(LENGTH - 64);
    int density = dice.nextInt(6);
    for (int i = 0; i < LENGTH; i++) {
      booleans[i] = dice.nextInt(5) < density;
      long integer = dice.nextBoolean() ? dice.nextLong() : INTEGER_EDGES[dice.nextInt(INTEGER_EDGES.length)];
      if (!isFaulty && i >= 64 && (byte) integer == 0) integer |= 1;
      longs[i] = integer;
      ints[i] = (int) integer;
      shorts[i] = (short) integer;
      chars[i] = (char) integer;
      bytes[i] = (byte) integer;
      boolean isEdge = dice.nextInt(density + 1) == 0;
      doubles[i] = isEdge ? FLOATING_EDGES[dice.nextInt(FLOATING_EDGES.length)] : dice.nextGaussian() * 100;
      floats[i] = (float) doubles[i];
      int small = dice.nextInt(isFaulty ? 141 : 2) - (isFaulty ? 70 : 0);
      smalldoubles[i] = smallfloats[i] = smalllongs[i] = smallints[i] = smallshorts[i] = smallbytes[i] = (byte) small;
      map[i] = dice.nextInt(isFaulty && i % 8 == 1 ? 2 * LENGTH : LENGTH - 64);
    }
  }

  /** A copy, to be changed. */
  Inputs(Inputs original) {
    this.original = original;
    isFaulty = original.isFaulty;
    isLate = original.isLate;
    isDirect = original.isDirect;
    at = original.at;
    Object[] from = original.arrays();
    Object[] to = arrays();
    for (int i = 0; i < from.length; i++) System.arraycopy(from[i], 0, to[i], 0, LENGTH);
    DIRECT.put(0, bytes);
  }

  private Object[] arrays() {
    return new Object[] {
      booleans, chars, bytes, shorts, ints, longs, floats, doubles,
      smallbytes, smallshorts, smallints, smalllongs, smallfloats, smalldoubles, map
    };
  }

  ByteBuffer buffer() {
    return isDirect ? DIRECT : ByteBuffer.wrap(bytes);
  }

  boolean isRare() {
    return (at + asked++) % 9 == 0;
  }

  void keep(Object value) {
    kept = 31 * kept + Driver.hashOf(value);
  }

  Object echo(Object value) {
    return value;
  }

  int hashOfChanges() {
    int hash = kept;
    Object[] before = original.arrays();
    Object[] after = arrays();
    for (int i = 0; i < after.length; i++) {
      if (Objects.deepEquals(before[i], after[i])) continue;
      hash = 31 * hash + Arrays.deepHashCode(new Object[] {i, after[i]});
    }
    return DIRECT.equals(ByteBuffer.wrap(original.bytes)) ? hash : 31 * hash + DIRECT.hashCode();
  }
}
