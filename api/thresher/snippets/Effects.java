package thresher.snippets;

import java.util.Locale;

/**
 * What a snippet may do besides giving its result. The compiler believes it: a snippet that does more than it declares
 * corrupts the program.
 *
 * <p>With {@link #PURE}, {@link #READS} or {@link #WRITES}, a snippet changes only its result's register, the condition
 * flags, and the registers given to {@link #clobbering}. It must leave its arguments' registers as they were.
 */
public final class Effects {
  /**
   * The result depends on the arguments alone, and no arguments make the snippet fault. Like any arithmetic, it is
   * moved out of loops, shared with its like, and dropped if its result is unused.
   */
  public static final Effects PURE = new Effects(0, "");

  /** The snippet reads memory, and changes none. It may be dropped if its result is unused. */
  public static final Effects READS = new Effects(1, "");

  /** The snippet may read and write any memory, or do anything else: it runs each time, and in program order. */
  public static final Effects WRITES = new Effects(2, "");

  /**
   * As {@link #WRITES}, and the snippet may change every register but the stack pointer and those that the platform
   * reserves. This is what is assumed of a snippet that declares nothing.
   */
  public static final Effects UNKNOWN = new Effects(3, "");

  /** As the VM numbers them. */
  final int kind;
  /** Each name is followed by a space. */
  final String clobbers;

  private Effects(int kind, String clobbers) {
    this.kind = kind;
    this.clobbers = clobbers;
  }

  /**
   * Adds registers that the snippet may change.
   *
   * @param registers their full-width names, such as {@code rcx}, {@code ymm3} or {@code x9}. One that the architecture
   *     lacks is refused when the snippet is made.
   * @return these effects, with those registers too
   * @throws IllegalArgumentException if a name is not a word of letters and digits
   */
  public Effects clobbering(String... registers) {
    StringBuilder all = new StringBuilder(clobbers);
    for (String register : registers) {
      if (!register.matches("%?[A-Za-z0-9]+")) {
        throw new IllegalArgumentException("'" + register + "' is not the name of a register");
      }
      all.append(register.replace("%", "").toLowerCase(Locale.ROOT)).append(' ');
    }
    return new Effects(kind, all.toString());
  }
}
