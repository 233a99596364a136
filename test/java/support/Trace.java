package support;

/**
 * Folds a program's many results into one line for each section, so that the output stays short. With -Dtrace=true
 * every result is printed too, and a diff of two VMs' output shows the first one that differs.
 */
public final class Trace {
  private static final boolean VERBOSE = Boolean.getBoolean("trace");

  private static long hash;
  private static int count;
  private static int thrown;
  private static String firstThrown;

  private Trace() {}

  private static void fold(long value) {
    hash = (hash ^ hash >>> 29 ^ value) * 0x9e3779b97f4a7c15L + 1;
    count++;
  }

  public static void add(long value) {
    if (VERBOSE) System.out.println(value);
    fold(value);
  }

  public static void add(boolean value) {
    add(value ? 1 : 0);
  }

  /** Tells the zeros apart, but not one NaN from another. */
  public static void add(double value) {
    if (VERBOSE) System.out.println(value);
    fold(Double.doubleToLongBits(value));
  }

  public static void add(String value) {
    if (VERBOSE) System.out.println(value);
    fold(value == null ? -1 : value.hashCode());
  }

  public static void add(int[] values) {
    for (int value : values) add(value);
  }

  /** The class and the message. The wording of a NullPointerException is a subject of its own, and is left out. */
  public static void add(Throwable exception) {
    String name = exception.getClass().getName();
    String message = exception instanceof NullPointerException ? null : exception.getMessage();
    if (thrown++ == 0) firstThrown = message == null ? name : name + ": " + message;
    add(name);
    add(message);
  }

  /** Ends a section. */
  public static void print(Object section) {
    if (count == 0) throw new AssertionError(section + " has no results");
    String line = section + ": " + count + " results, " + Long.toHexString(hash);
    System.out.println(thrown == 0 ? line : line + ", " + thrown + " thrown, first " + firstThrown);
    hash = 0;
    count = 0;
    thrown = 0;
  }
}
