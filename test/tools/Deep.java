/** Halts from three calls deep, for a debugger to find. */
public class Deep {
  static void inner() {
    Runtime.getRuntime().halt(0);
  }

  static void outer() {
    inner();
  }

  public static void main(String[] args) {
    outer();
  }
}
