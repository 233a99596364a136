import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long2;
import thresher.snippets.Long4;
import thresher.snippets.Machine;

/** On x86-64: CPUID, a 256-bit move between arrays, a vector add, and a vectorised Arrays.hashCode. */
public class Examples {
  static final boolean AVX2 = Machine.architecture().equals("amd64") && Machine.has("avx2");
  static final long BASE = Machine.arrayBaseOffset();
  static final MethodType BINARY = methodType(Long4.class, Long4.class, Long4.class);

  static final MethodHandle CPUID = CodeSnippet.make("cpuid", methodType(Long2.class, int.class, int.class), AVX2,
      0x89, 0xF8, // mov %edi, %eax
      0x89, 0xF1, // mov %esi, %ecx
      0x53, // push %rbx
      0x0F, 0xA2, // cpuid
      0xC5, 0xF9, 0x6E, 0xC0, // vmovd %eax, %xmm0
      0xC4, 0xE3, 0x79, 0x22, 0xC3, 0x01, // vpinsrd $1, %ebx, %xmm0, %xmm0
      0xC4, 0xE3, 0x79, 0x22, 0xC1, 0x02, // vpinsrd $2, %ecx, %xmm0, %xmm0
      0xC4, 0xE3, 0x79, 0x22, 0xC2, 0x03, // vpinsrd $3, %edx, %xmm0, %xmm0
      0x5B); // pop %rbx

  static final MethodHandle HIGHEST_LEAF = CodeSnippet.assembly("highestLeaf", methodType(int.class), AVX2,
      Effects.PURE.clobbering("rax", "rbx", "rcx", "rdx"), "xor %eax, %eax; cpuid; mov %eax, $0");

  static final MethodHandle MOVE = CodeSnippet.make("move256",
      methodType(void.class, Object.class, long.class, Object.class, long.class), AVX2,
      0xC5, 0xFE, 0x6F, 0x04, 0x37, // vmovdqu (%rdi,%rsi), %ymm0
      0xC5, 0xFE, 0x7F, 0x04, 0x0A); // vmovdqu %ymm0, (%rdx,%rcx)

  static final MethodHandle ADD_BYTES = CodeSnippet.make("vadd", BINARY, AVX2,
      0xC5, 0xFD, 0xFE, 0xC1); // vpaddd %ymm1, %ymm0, %ymm0

  static final MethodHandle ADD = CodeSnippet.assembly("vadd", BINARY, AVX2, Effects.PURE, "vpaddd $2, $1, $0");
  static final MethodHandle MULTIPLY = CodeSnippet.assembly("vmul", BINARY, AVX2, Effects.PURE, "vpmulld $2, $1, $0");
  static final MethodHandle WIDEN = CodeSnippet.assembly("widen", methodType(Long4.class, byte[].class, long.class),
      AVX2, Effects.READS, "vpmovsxbd ($1,$2), $0");

  static final long STEP = pair(power(8), power(8));
  static final Long4 STEPS = Long4.make(STEP, STEP, STEP, STEP);
  static final Long4 WEIGHTS =
      Long4.make(pair(power(7), power(6)), pair(power(5), power(4)), pair(power(3), power(2)), pair(31, 1));

  static int power(int exponent) {
    return exponent == 0 ? 1 : 31 * power(exponent - 1);
  }

  static long pair(int low, int high) {
    return (long) high << 32 | Integer.toUnsignedLong(low);
  }

  static int hash(byte[] bytes) throws Throwable {
    Long4 sums = Long4.make(0, 0, 0, pair(0, 1));
    int i = 0;
    for (; i <= bytes.length - 8; i += 8) {
      sums = (Long4) ADD.invokeExact(
          (Long4) MULTIPLY.invokeExact(sums, STEPS), (Long4) WIDEN.invokeExact(bytes, BASE + i));
    }
    Long4 weighted = (Long4) MULTIPLY.invokeExact(sums, WEIGHTS);
    int hash = 0;
    for (int lane = 0; lane < 4; lane++) hash += (int) weighted.extract(lane) + (int) (weighted.extract(lane) >> 32);
    for (; i < bytes.length; i++) hash = 31 * hash + bytes[i];
    return hash;
  }

  static void checkCpuid(String cpuinfo) throws Throwable {
    Long2 leaf = (Long2) CPUID.invokeExact(0, 0);
    ByteBuffer vendor = ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN);
    vendor.putInt((int) (leaf.extract(0) >> 32)).putInt((int) (leaf.extract(1) >> 32)).putInt((int) leaf.extract(1));
    String name = new String(vendor.array(), StandardCharsets.US_ASCII);
    Check.that(cpuinfo.contains("vendor_id\t: " + name), "the kernel knows the vendor " + name);
    Check.equal((int) HIGHEST_LEAF.invokeExact(), (int) leaf.extract(0));
  }

  static void checkMove(int seed) throws Throwable {
    int[] source = new int[10];
    for (int i = 0; i < source.length; i++) source[i] = seed + i;
    int[] target = new int[11];
    target[5] = -1;
    MOVE.invokeExact((Object) source, BASE + 4, (Object) target, BASE + 8);
    Check.equal(target[5], seed + 4);
    for (int i = 0; i < target.length; i++) Check.equal(target[i], i >= 2 && i < 10 ? seed + i - 1 : 0);
  }

  static void checkAdd(int x) throws Throwable {
    Long4 a = Long4.make(pair(x, -1), pair(1, 2), pair(-1, x), pair(5, 6));
    Long4 b = Long4.make(pair(x, 1), pair(10, 20), pair(1, 0), pair(50, 60));
    Long4 sum = Long4.make(pair(2 * x, 0), pair(11, 22), pair(0, x), pair(55, 66));
    Check.equal((Long4) ADD_BYTES.invokeExact(a, b), sum);
    Check.equal((Long4) ADD.invokeExact(a, b), sum);
  }

  public static void main(String[] args) throws Throwable {
    Check.skipUnless(AVX2);
    String cpuinfo = Files.readString(Path.of("/proc/cpuinfo"));
    Random random = new Random(1);
    for (int i = 0; i < Check.HOT; i++) {
      checkCpuid(cpuinfo);
      checkMove(i);
      checkAdd(i);
      byte[] bytes = new byte[i % 100 == 0 ? 4096 : i % 100 - 1];
      random.nextBytes(bytes);
      Check.equal(hash(bytes), Arrays.hashCode(bytes));
    }
  }
}
