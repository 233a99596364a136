import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Long4;
import thresher.snippets.Machine;

/**
 * What Shark makes of snippets on x86-64. GRAPH lines match -XX:SharkPrintGraph, LLVM lines -XX:SharkPrintLLVM, CODE
 * lines -XX:SharkPrintAssembly, and PRINT lines -XX:+PrintCodeSnippets.
 */
public class Generated {
  static final boolean AVX2 = Machine.architecture().equals("amd64") && Machine.has("avx2");
  static final MethodType BINARY = methodType(Long4.class, Long4.class, Long4.class);
  static final MethodType UNARY = methodType(long.class, long.class);

  // PRINT: Snippet vadd, stand-alone:
  // PRINT: vpaddd %ymm
  // PRINT: Snippet vaddBytes, stand-alone:
  // PRINT: c5fdfec1 vpaddd %ymm1, %ymm0, %ymm0
  // PRINT: retq
  static final MethodHandle ADD = CodeSnippet.assembly("vadd", BINARY, AVX2, Effects.PURE, "vpaddd $2, $1, $0");
  static final MethodHandle ADD_BYTES = CodeSnippet.make("vaddBytes", BINARY, AVX2, 0xC5, 0xFD, 0xFE, 0xC1);
  static final MethodHandle PURE = CodeSnippet.assembly("pure", UNARY, AVX2, Effects.PURE, "popcnt $1, $0");
  static final MethodHandle EFFECT = CodeSnippet.assembly("effect", UNARY, AVX2, Effects.WRITES, "popcnt $1, $0");
  static final Long4 CONSTANT = Long4.make(11, 22, 33, 44);

  static Long4 vadd(Long4 a, Long4 b) {
    try {
      return (Long4) ADD.invokeExact(a, b);
    } catch (Throwable thrown) {
      throw new AssertionError(thrown);
    }
  }

  // The loop is the two additions and the count: no allocation, no load, no spill. One box is made after it.
  // GRAPH-LABEL: graph Generated::subjectChain
  // GRAPH-NOT: New
  // GRAPH: BoxVector
  // GRAPH-NOT: {{New|BoxVector}}
  // CODE-LABEL: "Generated::subjectChain":
  // CODE-NOT: ymm{{.*}}(%rsp)
  // CODE: .p2align
  // CODE-NEXT: [[LOOP:.LBB[0-9_]+]]:
  // CODE-NOT: {{\(%|call}}
  // CODE: vpaddd
  // CODE-NOT: {{\(%|call}}
  // CODE: vpaddd
  // CODE-NOT: {{\(%|call}}
  // CODE: j{{[a-z]+}} [[LOOP]]
  // PRINT: Snippet vadd, inlined in Generated::subjectChain:
  // PRINT: vpaddd %ymm
  // PRINT-NEXT: vpaddd %ymm
  static Long4 subjectChain(Long4 a, Long4 b, Long4 c, int count) {
    for (int i = 0; i < count; i++) a = vadd(vadd(a, b), c);
    return a;
  }

  // GRAPH-LABEL: graph Generated::subjectBytes
  // GRAPH-NOT: {{New|BoxVector}}
  // GRAPH: Snippet 'vaddBytes'
  // GRAPH-NOT: {{New|BoxVector}}
  // PRINT: Snippet vaddBytes, inlined in Generated::subjectBytes:
  // PRINT: c5fdfec1 vpaddd %ymm1, %ymm0, %ymm0
  static long subjectBytes(Long4 b, Long4 c, int count) throws Throwable {
    Long4 a = null;
    for (int i = 0; i < count; i++) a = (Long4) ADD_BYTES.invokeExact((Long4) ADD_BYTES.invokeExact(b, b), c);
    return a.extract(0);
  }

  // Shared, and dropped.
  // GRAPH-LABEL: graph Generated::subjectPure
  // GRAPH: PureSnippet 'pure'
  // GRAPH-NOT: Snippet '
  static long subjectPure(long x) throws Throwable {
    long unused = (long) PURE.invokeExact(x + 1);
    return (long) PURE.invokeExact(x) * (long) PURE.invokeExact(x);
  }

  // GRAPH-LABEL: graph Generated::subjectEffects
  // GRAPH-COUNT-3: = Snippet 'effect'
  static long subjectEffects(long x) throws Throwable {
    long unused = (long) EFFECT.invokeExact(x + 1);
    return (long) EFFECT.invokeExact(x) * (long) EFFECT.invokeExact(x);
  }

  // GRAPH-LABEL: graph Generated::subjectHoisted
  // GRAPH: PureSnippet 'pure'
  // GRAPH: Phi
  // GRAPH-NOT: Snippet '
  static long subjectHoisted(long x, int count) throws Throwable {
    long hash = 0;
    for (int i = 0; i < count; i++) hash = 31 * hash + (long) PURE.invokeExact(x);
    return hash;
  }

  // GRAPH-LABEL: graph Generated::subjectConstant
  // GRAPH-NOT: Load
  // GRAPH: Return
  // LLVM-LABEL: define {{.*}}subjectConstant
  // LLVM: vpaddd {{.*}}(<4 x i64> <i64 11, i64 22, i64 33, i64 44>, <4 x i64> <i64 1, i64 2, i64 3, i64 4>)
  static long subjectConstant() {
    return vadd(CONSTANT, Long4.make(1, 2, 3, 4)).extract(2);
  }

  // GRAPH-LABEL: graph Generated::subjectVariable
  // GRAPH-NOT: Snippet '
  // GRAPH: Call
  // GRAPH-NOT: Snippet '
  static long subjectVariable(MethodHandle handle, long x) throws Throwable {
    return (long) handle.invokeExact(x);
  }

  public static void main(String[] args) throws Throwable {
    Check.skipUnless(AVX2);
    Long4 one = Long4.make(1, 1, 1, 1);
    for (int i = 0; i < 3000; i++) Check.equal(subjectChain(Long4.ZERO, one, one, 10), Long4.make(20, 20, 20, 20));
    for (int i = 0; i < 3000; i++) Check.equal(subjectBytes(one, one, 10), 3L);
    for (int i = 0; i < 3000; i++) Check.equal(subjectPure(7), 9L);
    for (int i = 0; i < 3000; i++) Check.equal(subjectEffects(7), 9L);
    for (int i = 0; i < 3000; i++) Check.equal(subjectHoisted(7, 2), 96L);
    for (int i = 0; i < 3000; i++) Check.equal(subjectConstant(), 36L);
    for (int i = 0; i < 3000; i++) Check.equal(subjectVariable(PURE, 7), 3L);
  }
}
