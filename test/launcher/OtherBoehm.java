/** The VM and a library that uses Boehm's collector each collect their own heap. */
public class OtherBoehm {
  static native boolean start();

  static native boolean collect(int[] array);

  public static void main(String[] args) {
    System.loadLibrary("OtherBoehm");
    System.out.println("started before: " + start());
    int[][] kept = new int[20][];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = new int[] {i};
      System.gc();
      if (!collect(kept[i])) System.out.println("the heaps are one");
    }
    for (int[] each : kept) System.out.print(each[0]);
  }
}
