// since: 21
import java.util.Random;
import support.Trace;

/** Moving bits by a mask, and binary16. HotSpot's interpreter may change a NaN's bits, so those are left out. */
public class BitIntrinsics {
  static void moves(long value, long mask) {
    Trace.add(Long.compress(value, mask));
    Trace.add(Long.expand(value, mask));
    Trace.add(Integer.compress((int) value, (int) mask));
    Trace.add(Integer.expand((int) value, (int) mask));
    Trace.add(Long.compress(value, 0x5555_0000_ff00_0f01L) + Integer.expand((int) value, 0x8000_f0f0));
  }

  static int narrowed(int bits) {
    float value = Float.intBitsToFloat(bits);
    short half = Float.floatToFloat16(value);
    return Float.isNaN(value) && (half & 0x3ff) != 0 ? half | 0x3ff : half;
  }

  /** Each binary16, and the floats at and around the tie that follows it. */
  static int converts(int half) {
    float wide = Float.float16ToFloat((short) half);
    int tie = Float.floatToIntBits((wide + Float.float16ToFloat((short) (half + 1))) / 2);
    int sum = Float.floatToIntBits(wide) + narrowed(Float.floatToIntBits(wide));
    return ((sum * 31 + narrowed(tie - 1)) * 31 + narrowed(tie)) * 31 + narrowed(tie + 1);
  }

  public static void main(String[] args) {
    Random random = new Random(3);
    for (int i = 0; i < 20_000; i++) {
      long mask = random.nextLong();
      moves(random.nextLong(), switch (i % 5) {
        case 0 -> mask & random.nextLong() & random.nextLong();
        case 1 -> mask | random.nextLong() | random.nextLong();
        case 2 -> -1L << i >> mask;
        case 3 -> 1L << i >>> 1;
        default -> mask;
      });
    }
    Trace.print("moves");
    for (int i = 0; i < 20_000; i++) Trace.add(converts(random.nextInt()) + narrowed(random.nextInt()));
    for (int half = 0; half < 1 << 16; half++) Trace.add(converts(half));
    for (int bit = 0; bit < 23; bit++) Trace.add(narrowed(0xff80_0000 | 1 << bit) + narrowed(0x477f_e000 + (1 << bit)));
    Trace.print("binary16");
  }
}
