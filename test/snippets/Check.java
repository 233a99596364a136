import java.util.HexFormat;
import java.util.Objects;

/** Assertions for the programs in this folder, which HotSpot cannot run and so cannot judge. */
final class Check {
  /** Calls enough for a method to be optimised in the modes that compile early. */
  static final int HOT = 2000;

  interface Action {
    void run() throws Throwable;
  }

  private Check() {}

  static void equal(Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) throw new AssertionError("got " + actual + ", and not " + expected);
  }

  static void that(boolean condition, String what) {
    if (!condition) throw new AssertionError(what);
  }

  static void fails(Class<? extends Throwable> type, String words, Action action) {
    try {
      action.run();
    } catch (Throwable thrown) {
      if (thrown.getClass() == type && String.valueOf(thrown.getMessage()).contains(words)) return;
      throw new AssertionError("wanted a " + type.getSimpleName() + " that says: " + words, thrown);
    }
    throw new AssertionError("wanted a " + type.getSimpleName() + " that says: " + words);
  }

  /** Ends a test that this processor cannot run, with the status that ctest takes for a skip. */
  static void skipUnless(boolean canRun) {
    if (!canRun) System.exit(77);
  }

  static int[] bytes(String hex) {
    byte[] parsed = HexFormat.of().parseHex(hex);
    int[] code = new int[parsed.length];
    for (int i = 0; i < code.length; i++) code[i] = parsed[i] & 0xFF;
    return code;
  }

  /** A linear congruential generator's step. */
  static long next(long state) {
    return state * 6364136223846793005L + 1442695040888963407L;
  }
}
