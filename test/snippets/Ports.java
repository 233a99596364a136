import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.List;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long2;
import thresher.snippets.Long8;
import thresher.snippets.Machine;

/** Each architecture's C convention, placeholders and registers. Its argument is how wide the vectors must be. */
public class Ports {
  static final int PORT = List.of("amd64", "arm64", "armhf", "ppc64el", "s390x").indexOf(Machine.architecture());
  static final boolean VECTORS = Machine.vectorBits() >= 128;
  static final long BASE = Machine.arrayBaseOffset();
  static final MethodType LONGS = methodType(long.class, long.class, long.class);
  static final MethodType PAIRS = methodType(Long2.class, Long2.class, Long2.class);

  static MethodHandle code(String name, MethodType type, boolean isSupported, Effects effects, String... byPort) {
    return CodeSnippet.make(name, type, isSupported && PORT >= 0, effects, Check.bytes(byPort[Math.max(PORT, 0)]));
  }

  static MethodHandle text(String name, MethodType type, boolean isSupported, Effects effects, String... byPort) {
    return CodeSnippet.assembly(name, type, isSupported && PORT >= 0, effects, byPort[Math.max(PORT, 0)]);
  }

  static String each(String format, int first, int last) {
    StringBuilder lines = new StringBuilder();
    for (int i = first; i <= last; i++) lines.append(format.replace("?", Integer.toString(i))).append('\n');
    return lines.toString();
  }

  static final MethodHandle SUBTRACT = code("subtract", LONGS, true, Effects.UNKNOWN,
      "4889f84829f0", "000001cb", "020050e00310c1e0", "5018647c", "b9090023");
  // These only move one argument to the result.
  static final MethodHandle INT_AFTER_DOUBLE = code("intAfterDouble", methodType(int.class, double.class, int.class),
      true, Effects.PURE, "89f8", "e003002a", "0000a0e1", "7823837c", "1822");
  static final MethodHandle LONG_AFTER_INT = code("longAfterInt", methodType(long.class, int.class, long.class),
      true, Effects.PURE, "4889f0", "e00301aa", "0200a0e10310a0e1", "7823837c", "b9040023");
  static final MethodHandle DOUBLE_AFTER_FLOAT = code("doubleAfterFloat",
      methodType(double.class, float.class, double.class), true, Effects.UNKNOWN,
      "0f28c1", "2040601e", "410bb0ee", "901020fc", "2802");
  static final MethodHandle THIRD_FLOAT = code("thirdFloat",
      methodType(float.class, float.class, double.class, float.class), true, Effects.UNKNOWN,
      "0f28c2", "4040201e", "600ab0ee", "901820fc", "3804");
  static final MethodHandle INT_AFTER_VECTOR = code("intAfterVector",
      methodType(int.class, int.class, Long2.class, int.class), VECTORS, Effects.UNKNOWN,
      "89f0", "e003012a", "0100a0e1", "783be37c", "1823");
  static final MethodHandle ELEMENT = code("element", methodType(int.class, Object.class, long.class), true,
      Effects.READS, "8b0437", "006861b8", "020090e7", "2e20637c", "58232000");
  static final MethodHandle SUBTRACT_LANES = code("subtractLanes", PAIRS, VECTORS, Effects.UNKNOWN,
      "660ffac1", "0084a16e", "420820f3", "801c4210", "e788a0002ef7");

  static final String[] SUBTRACT_TEXTS = {"mov $1, $0; sub $2, $0", "sub $0, $1, $2",
    "subs $0, $2, $4; sbc $1, $3, $5", "sub $0, $1, $2", "sgrk $0, $1, $2"};
  static final MethodHandle SUBTRACT_TEXT = text("subtract", LONGS, true, Effects.PURE, SUBTRACT_TEXTS);
  static final MethodHandle SUBTRACT_UNDECLARED = text("subtract", methodType(int.class, int.class, int.class), true,
      Effects.UNKNOWN, "mov $1, $0; sub $2, $0; xor $1, $1", "sub ${0:w}, ${1:w}, ${2:w}; mov ${1:w}, 0",
      "sub $0, $1, $2; mov $1, #0", "sub $0, $1, $2; li $1, 0", "srk $0, $1, $2; lhi $1, 0");
  static final MethodHandle SUBTRACT_DOUBLES = text("subtractDoubles",
      methodType(double.class, double.class, double.class), true, Effects.PURE, "movaps $1, $0; subsd $2, $0",
      "fsub ${0:d}, ${1:d}, ${2:d}", "vsub.f64 $0, $1, $2", "fsub $0, $1, $2", "ldr $0, $1; sdbr $0, $2");
  static final MethodHandle SUBTRACT_LANES_TEXT = text("subtractLanes", PAIRS, VECTORS, Effects.PURE,
      "movdqa $1, $0; psubd $2, $0", "sub $0.4s, $1.4s, $2.4s", "vsub.i32 $0, $1, $2", "vsubuwm $0, $1, $2",
      "vsf $0, $1, $2");

  static final MethodHandle WIPE = text("wipe", methodType(void.class), true, Effects.UNKNOWN,
      "xor %eax, %eax; xor %ebx, %ebx; xor %ecx, %ecx; xor %edx, %edx; xor %esi, %esi; xor %edi, %edi; xor %ebp, %ebp\n"
          + each("xor %r?, %r?", 8, 15) + each("pxor %xmm?, %xmm?", 0, 15),
      each("mov x?, 0", 0, 30) + each("movi v?.2d, 0", 0, 31),
      each("mov r?, #0", 0, 12) + "mov lr, #0\n" + each("vmov d?, r0, r0", 0, 15),
      "li 0, 0; mtctr 0; mtlr 0; mtcr 0\n" + each("li ?, 0", 3, 12) + each("li ?, 0", 14, 31)
          + each("xxlxor ?, ?, ?", 0, 63),
      each("lghi %r?, 0", 0, 14) + each("lzdr %f?", 0, 15) + (VECTORS ? each("vzero %v?", 16, 31) : ""));
  static final String[] WIPED = {"rbx rdi ymm0", "x19 x0 d8", "r4 r0 d8", "r30 r3 f31", "r13 r2 f8"};
  static final MethodHandle WIPE_DECLARED = text("wipeDeclared", methodType(void.class), true,
      Effects.WRITES.clobbering(WIPED[Math.max(PORT, 0)].split(" ")),
      "xor %ebx, %ebx; xor %edi, %edi; pxor %xmm0, %xmm0", "mov x19, 0; mov x0, 0; movi d8, 0",
      "mov r4, #0; mov r0, #0; vmov d8, r0, r0", "li 30, 0; li 3, 0; xxlxor 31, 31, 31",
      "lghi %r13, 0; lghi %r2, 0; lzdr %f8");

  static final MethodHandle REVERSE = CodeSnippet.llvm("reverse", methodType(int.class, int.class), true, Effects.PURE,
      "define i32 @f(i32 %x) { %y = call i32 @llvm.bitreverse.i32(i32 %x) ret i32 %y }"
          + " declare i32 @llvm.bitreverse.i32(i32)");
  static final MethodHandle SUBTRACT_WIDE = CodeSnippet.llvm("subtractWide",
      methodType(Long8.class, Long8.class, Long8.class), true, Effects.PURE,
      "define <8 x i64> @f(<8 x i64> %a, <8 x i64> %b) { %c = sub <8 x i64> %a, %b ret <8 x i64> %c }");
  static final MethodHandle LOAD = CodeSnippet.llvm("load", methodType(Long2.class, long[].class, long.class), true,
      Effects.READS, """
      define <2 x i64> @f(ptr %array, i64 %offset) {
        %address = getelementptr i8, ptr %array, i64 %offset
        %lanes = load <2 x i64>, ptr %address, align 8
        ret <2 x i64> %lanes
      }""");

  static long subtractHalves(long a, long b) {
    return ((a >> 32) - (b >> 32)) << 32 | Integer.toUnsignedLong((int) a - (int) b);
  }

  static void subjectScalars(long a, long b, int[] array) throws Throwable {
    Check.equal((long) SUBTRACT.invokeExact(a, b), a - b);
    Check.equal((long) SUBTRACT_TEXT.invokeExact(a, b), a - b);
    Check.equal((int) SUBTRACT_UNDECLARED.invokeExact((int) a, (int) b), (int) a - (int) b);
    Check.equal((double) SUBTRACT_DOUBLES.invokeExact((double) (int) a, 0.5), (int) a - 0.5);
    Check.equal((int) INT_AFTER_DOUBLE.invokeExact(1.5, (int) a), (int) a);
    Check.equal((long) LONG_AFTER_INT.invokeExact((int) a, b), b);
    Check.equal((double) DOUBLE_AFTER_FLOAT.invokeExact(1.5f, (double) (int) b), (double) (int) b);
    Check.equal((float) THIRD_FLOAT.invokeExact(1.5f, 2.5, (float) (int) b), (float) (int) b);
    for (int value = 0; value < 2; value++) {
      array[1] = (int) a + value;
      Check.equal((int) ELEMENT.invokeExact((Object) array, BASE + 4), (int) a + value);
    }
  }

  static void subjectVectors(long a, long b) throws Throwable {
    Long2 difference = Long2.make(subtractHalves(a, b), subtractHalves(b, 7));
    Check.equal((Long2) SUBTRACT_LANES.invokeExact(Long2.make(a, b), Long2.make(b, 7)), difference);
    Check.equal((Long2) SUBTRACT_LANES_TEXT.invokeExact(Long2.make(a, b), Long2.make(b, 7)), difference);
    Check.equal((int) INT_AFTER_VECTOR.invokeExact(1, difference, (int) b), (int) b);
  }

  static long subjectClobbers(long a, long b, double x, Long2 vector) throws Throwable {
    for (int i = 0; i < 3; i++) {
      WIPE.invokeExact();
      a = a * 3 + b;
      x += 1;
      WIPE_DECLARED.invokeExact();
      if (VECTORS) vector = (Long2) SUBTRACT_LANES_TEXT.invokeExact(vector, Long2.make(0, 1));
    }
    return a + (int) x + (VECTORS ? vector.extract(1) : 97);
  }

  static void subjectPortable(long a, long b) throws Throwable {
    Check.equal((int) REVERSE.invokeExact((int) a), Integer.reverse((int) a));
    Check.equal((Long2) LOAD.invokeExact(new long[] {1, a, b}, BASE + 8), Long2.make(a, b));
    Long8 wide = Long8.make(a, 1, 2, 3, 4, 5, 6, b);
    Check.equal((Long8) SUBTRACT_WIDE.invokeExact(wide, Long8.make(b, 0, 0, 0, 0, 0, 9, a)),
        Long8.make(a - b, 1, 2, 3, 4, 5, -3, b - a));
  }

  public static void main(String[] args) throws Throwable {
    Check.that(Machine.vectorBits() >= Integer.parseInt(args[0]), "the vectors have " + Machine.vectorBits() + " bits");
    long b = 1;
    for (int i = 0; i < 300; i++) {
      long a = Check.next(b);
      b = Check.next(a);
      subjectPortable(a, b);
      if (PORT < 0) continue;
      subjectScalars(a, b, new int[3]);
      if (VECTORS) subjectVectors(a, b);
      Check.equal(subjectClobbers(a, b, i, Long2.make(0, 100)), 27 * a + 13 * b + i + 3 + 97);
    }
    if (PORT >= 0) return;
    Check.fails(IllegalArgumentException.class, "only be LLVM IR", () -> CodeSnippet.make("none", LONGS, true));
  }
}
