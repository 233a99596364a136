package thresher.snippets;

/**
 * An immutable 128-bit value, which a snippet takes and returns in a vector register. Lane 0 is the one that a vector
 * store writes at the lowest address. The class is value-based, as the package's description explains.
 *
 * @param l0 lane 0
 * @param l1 lane 1
 */
public record Long2(long l0, long l1) {
  /** Every bit is zero. */
  public static final Long2 ZERO = make(0, 0);

  /** In compiled code it stands for a value that is only in a register. No program ever sees it. */
  private static final Long2 PLACEHOLDER = make(0, 0);

  /**
   * Makes a value from its lanes.
   *
   * @param l0 lane 0
   * @param l1 lane 1
   * @return the value
   */
  public static Long2 make(long l0, long l1) {
    return new Long2(l0, l1);
  }

  /**
   * Gives one lane.
   *
   * @param lane from 0 to 1
   * @return its 64 bits
   * @throws IndexOutOfBoundsException if there is no such lane
   */
  public long extract(int lane) {
    return switch (lane) {
      case 0 -> l0;
      case 1 -> l1;
      default -> throw new IndexOutOfBoundsException(lane);
    };
  }
}
