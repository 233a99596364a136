package thresher.snippets;

/**
 * An immutable 256-bit value, which a snippet takes and returns in a vector register. Lane 0 is the one that a vector
 * store writes at the lowest address. The class is value-based, as the package's description explains.
 *
 * @param l0 lane 0
 * @param l1 lane 1
 * @param l2 lane 2
 * @param l3 lane 3
 */
public record Long4(long l0, long l1, long l2, long l3) {
  /** Every bit is zero. */
  public static final Long4 ZERO = make(0, 0, 0, 0);

  /** In compiled code it stands for a value that is only in a register. No program ever sees it. */
  private static final Long4 PLACEHOLDER = make(0, 0, 0, 0);

  /**
   * Makes a value from its lanes.
   *
   * @param l0 lane 0
   * @param l1 lane 1
   * @param l2 lane 2
   * @param l3 lane 3
   * @return the value
   */
  public static Long4 make(long l0, long l1, long l2, long l3) {
    return new Long4(l0, l1, l2, l3);
  }

  /**
   * Gives one lane.
   *
   * @param lane from 0 to 3
   * @return its 64 bits
   * @throws IndexOutOfBoundsException if there is no such lane
   */
  public long extract(int lane) {
    return switch (lane) {
      case 0 -> l0;
      case 1 -> l1;
      case 2 -> l2;
      case 3 -> l3;
      default -> throw new IndexOutOfBoundsException(lane);
    };
  }
}
