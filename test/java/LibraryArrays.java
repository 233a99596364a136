// flags: -XX:SharkCompileOnly=java.util.Arrays*,java.lang.String*,java.nio.*,jdk.internal.util.*
import static support.Bytes.RANDOM;

import java.nio.ByteBuffer;
import java.util.Arrays;
import support.Bytes;
import support.Trace;

/** The leaves that compare, search and hash, for each length up to several vectors and a difference at each place. */
public class LibraryArrays {
  static void arrays(byte[] bytes, int place) {
    byte[] other = bytes.clone();
    if (place < other.length) other[place] ^= (byte) (1 << place % 8);
    int start = Math.min(RANDOM.nextInt(9), bytes.length);
    Trace.add(Arrays.compareUnsigned(bytes, start, bytes.length, other, start, other.length));
    Trace.add(Arrays.mismatch(bytes, other));
    Trace.add(Bytes.direct(bytes).mismatch(ByteBuffer.wrap(other)));
    Trace.add(Bytes.direct(bytes).asShortBuffer().mismatch(Bytes.direct(other).asShortBuffer()));
    Trace.add(Arrays.hashCode(bytes));
  }

  static void widerArrays(byte[] bytes, int place) {
    int count = bytes.length / 4;
    long[] longs = new long[count];
    int[] ints = new int[count];
    short[] shorts = new short[count];
    float[] floats = new float[count];
    for (int i = 0; i < count; i++) floats[i] = longs[i] = ints[i] = shorts[i] = (short) (bytes[i] * 251);
    long[] otherLongs = longs.clone();
    float[] otherFloats = floats.clone();
    if (place / 4 < count) {
      otherLongs[place / 4] ^= 1L << place;
      // Two NaNs are equal, whatever their bits.
      floats[place / 8] = Float.NaN;
      otherFloats[place / 8] = Float.intBitsToFloat(-1);
      otherFloats[place / 4] += place % 2;
    }
    Trace.add(Arrays.mismatch(longs, otherLongs));
    Trace.add(Arrays.mismatch(floats, otherFloats));
    Trace.add(Arrays.hashCode(ints) + 3L * Arrays.hashCode(shorts));
  }

  static void strings(byte[] bytes, int place, int bits) {
    char[] chars = new char[bytes.length];
    for (int i = 0; i < chars.length; i++) chars[i] = (char) (bytes[i] & bits & ~1);
    String text = new String(chars);
    // Either byte of a character may be the one that differs, and only this one may be odd.
    if (place < chars.length) chars[place] ^= (place % 3 == 0 ? 0x101 : place % 3 == 1 ? 0x100 : 1) & bits;
    String other = new String(chars, 0, chars.length - (place % 5 == 0 ? chars.length / 4 : 0));
    Trace.add(text.compareTo(other));
    Trace.add(other.compareTo(text));
    Trace.add(text.startsWith(other));
    Trace.add(other.indexOf(place < chars.length ? chars[place] : 1, RANDOM.nextInt(9)));
    Trace.add(other.hashCode() + 3L * Arrays.hashCode(chars));
  }

  static void check(int length, int place) {
    byte[] bytes = Bytes.random(length);
    arrays(bytes, place);
    widerArrays(bytes, place);
    strings(bytes, place, 0xff);
    strings(bytes, place, 0xffff);
  }

  public static void main(String[] args) {
    for (int length = 0; length < 400; length++) {
      for (int place : new int[] {length, Math.max(length - 1, 0), RANDOM.nextInt(length + 1)}) check(length, place);
    }
    Trace.print("lengths");
    for (int place = 0; place < 600; place++) check(600, place);
    Trace.print("places");
  }
}
