package thresher.snippets;

import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/** The processor that snippets are compiled for: the one that the VM runs on, or the one of {@code -XX:SharkCPU}. */
public final class Machine {
  private static volatile Set<String> features;

  private Machine() {}

  /**
   * Names the architecture. This works on any VM.
   *
   * @return Debian's name for it, such as {@code amd64}, {@code arm64}, {@code armhf}, {@code ppc64el} or {@code s390x}
   */
  public static String architecture() {
    String name = System.getProperty("os.arch");
    return switch (name) {
      case "x86_64" -> "amd64";
      case "aarch64" -> "arm64";
      case "arm" -> "armhf";
      case "ppc64le" -> "ppc64el";
      default -> name;
    };
  }

  /**
   * Lists the processor's features.
   *
   * @return LLVM's names for them, such as {@code avx2}, {@code sse4.2}, {@code neon} or {@code vsx}, in order
   * @throws UnsupportedOperationException unless {@link CodeSnippet#isAvailable}
   */
  public static Set<String> features() {
    if (features == null) {
      features = Collections.unmodifiableSet(new TreeSet<>(Arrays.asList(Vm.call(Vm::features).split(" "))));
    }
    return features;
  }

  /**
   * Tests for one of the {@link #features}.
   *
   * @param feature LLVM's name for it
   * @return whether the processor has it
   * @throws UnsupportedOperationException unless {@link CodeSnippet#isAvailable}
   */
  public static boolean has(String feature) {
    return features().contains(feature);
  }

  /**
   * Gives the width of the widest vector that machine code or assembly can take or return.
   *
   * @return 512, 256, 128, or 0 if the processor has no vector registers
   * @throws UnsupportedOperationException unless {@link CodeSnippet#isAvailable}
   */
  public static int vectorBits() {
    if (has("avx512f")) return 512;
    if (has("avx")) return 256;
    return has("sse2") || has("neon") || has("vsx") || has("vector") ? 128 : 0;
  }

  /**
   * Tells where an array's elements start. It is the same for every type of element.
   *
   * @return the bytes from the array's address to its element 0
   * @throws UnsupportedOperationException unless {@link CodeSnippet#isAvailable}
   */
  public static int arrayBaseOffset() {
    return Vm.call(Vm::arrayBaseOffset);
  }
}
