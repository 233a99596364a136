import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long4;
import thresher.snippets.Machine;

/** The hash of 4 KB: by AVX2 snippets on Thresher, and by Arrays.hashCode on any other VM or processor. */
public class SnippetHash extends Benchmark {
  private static final boolean HAS_SNIPPETS = CodeSnippet.isAvailable() && Machine.has("avx2");

  private final byte[] bytes = new byte[4096];

  /** Lane j of the four sums has the hash of every 32nd byte from j on. */
  private static final class Vectorised {
    static final MethodHandle WIDEN = CodeSnippet.assembly("widen", methodType(Long4.class, byte[].class, long.class),
        true, Effects.READS, "vpmovsxbd ($1,$2), $0");
    static final MethodHandle MULTIPLY_ADD = CodeSnippet.assembly("multiplyAdd",
        methodType(Long4.class, Long4.class, Long4.class, Long4.class), true, Effects.PURE,
        "vpmulld $2, $1, $0; vpaddd $3, $0, $0");
    static final long BASE = Machine.arrayBaseOffset();
    static final Long4 BY_32 = powers(32, 0);
    static final Long4 BY_8 = powers(8, 0);
    static final Long4 WEIGHTS = powers(7, -1);

    /** Eight powers of 31. */
    static Long4 powers(int first, int step) {
      long[] lanes = new long[4];
      for (int i = 0; i < 8; i++) {
        int power = 1;
        for (int exponent = first + i * step; exponent > 0; exponent--) power *= 31;
        lanes[i / 2] |= Integer.toUnsignedLong(power) << 32 * (i % 2);
      }
      return Long4.make(lanes[0], lanes[1], lanes[2], lanes[3]);
    }

    static int hash(byte[] bytes) throws Throwable {
      Long4 a = Long4.ZERO;
      Long4 b = Long4.ZERO;
      Long4 c = Long4.ZERO;
      Long4 d = Long4.make(0, 0, 0, 1L << 32);
      int i = 0;
      for (; i <= bytes.length - 32; i += 32) {
        a = (Long4) MULTIPLY_ADD.invokeExact(a, BY_32, (Long4) WIDEN.invokeExact(bytes, BASE + i));
        b = (Long4) MULTIPLY_ADD.invokeExact(b, BY_32, (Long4) WIDEN.invokeExact(bytes, BASE + i + 8));
        c = (Long4) MULTIPLY_ADD.invokeExact(c, BY_32, (Long4) WIDEN.invokeExact(bytes, BASE + i + 16));
        d = (Long4) MULTIPLY_ADD.invokeExact(d, BY_32, (Long4) WIDEN.invokeExact(bytes, BASE + i + 24));
      }
      Long4 all = (Long4) MULTIPLY_ADD.invokeExact(a, BY_8, b);
      all = (Long4) MULTIPLY_ADD.invokeExact(all, BY_8, c);
      all = (Long4) MULTIPLY_ADD.invokeExact(all, BY_8, d);
      all = (Long4) MULTIPLY_ADD.invokeExact(all, WEIGHTS, Long4.ZERO);
      int hash = halves(all.l0()) + halves(all.l1()) + halves(all.l2()) + halves(all.l3());
      for (; i < bytes.length; i++) hash = 31 * hash + bytes[i];
      return hash;
    }

    static int halves(long lane) {
      return (int) lane + (int) (lane >> 32);
    }
  }

  @Override
  long run() {
    for (int i = 0, state = 1; i < bytes.length; i++, state = next(state)) bytes[i] = (byte) (state >> 24);
    try {
      long checksum = 0;
      for (int i = 0; i < 1000; i++) {
        bytes[i]++;
        checksum += HAS_SNIPPETS ? Vectorised.hash(bytes) : Arrays.hashCode(bytes);
      }
      return checksum;
    } catch (Throwable thrown) {
      throw new AssertionError(thrown);
    }
  }
}
