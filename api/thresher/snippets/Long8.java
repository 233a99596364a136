package thresher.snippets;

/**
 * An immutable 512-bit value, which a snippet takes and returns in a vector register. Lane 0 is the one that a vector
 * store writes at the lowest address. The class is value-based, as the package's description explains.
 *
 * @param l0 lane 0
 * @param l1 lane 1
 * @param l2 lane 2
 * @param l3 lane 3
 * @param l4 lane 4
 * @param l5 lane 5
 * @param l6 lane 6
 * @param l7 lane 7
 */
public record Long8(long l0, long l1, long l2, long l3, long l4, long l5, long l6, long l7) {
  /** Every bit is zero. */
  public static final Long8 ZERO = make(0, 0, 0, 0, 0, 0, 0, 0);

  /** In compiled code it stands for a value that is only in a register. No program ever sees it. */
  private static final Long8 PLACEHOLDER = make(0, 0, 0, 0, 0, 0, 0, 0);

  /**
   * Makes a value from its lanes.
   *
   * @param l0 lane 0
   * @param l1 lane 1
   * @param l2 lane 2
   * @param l3 lane 3
   * @param l4 lane 4
   * @param l5 lane 5
   * @param l6 lane 6
   * @param l7 lane 7
   * @return the value
   */
  public static Long8 make(long l0, long l1, long l2, long l3, long l4, long l5, long l6, long l7) {
    return new Long8(l0, l1, l2, l3, l4, l5, l6, l7);
  }

  /**
   * Gives one lane.
   *
   * @param lane from 0 to 7
   * @return its 64 bits
   * @throws IndexOutOfBoundsException if there is no such lane
   */
  public long extract(int lane) {
    return switch (lane) {
      case 0 -> l0;
      case 1 -> l1;
      case 2 -> l2;
      case 3 -> l3;
      case 4 -> l4;
      case 5 -> l5;
      case 6 -> l6;
      case 7 -> l7;
      default -> throw new IndexOutOfBoundsException(lane);
    };
  }
}
