import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import thresher.snippets.CodeSnippet;
import thresher.snippets.Effects;
import thresher.snippets.Machine;

/** One instruction, which counts bits: in a snippet on Thresher, and behind JNI on any other VM. */
public class SnippetCall extends Benchmark {
  static {
    System.loadLibrary("Natives");
  }

  private static final MethodHandle COUNT = CodeSnippet.isAvailable() ? snippet() : null;

  private static MethodHandle snippet() {
    MethodType type = MethodType.methodType(long.class, long.class);
    if (Machine.architecture().equals("amd64")) {
      return CodeSnippet.assembly("count", type, Machine.has("popcnt"), Effects.PURE, "popcnt $1, $0");
    }
    return CodeSnippet.llvm("count", type, true, Effects.PURE,
        "declare i64 @llvm.ctpop.i64(i64) define i64 @f(i64 %x) { %n = call i64 @llvm.ctpop.i64(i64 %x) ret i64 %n }");
  }

  private static native long count(long bits);

  @Override
  long run() {
    try {
      long total = 0;
      long bits = 0;
      for (int i = 0; i < 500_000; i++) {
        bits += 0x9E3779B97F4A7C15L;
        total += COUNT != null ? (long) COUNT.invokeExact(bits) : count(bits);
      }
      return total;
    } catch (Throwable thrown) {
      throw new AssertionError(thrown);
    }
  }
}
