/** Makes the JNI mistake that its argument names. */
public class Mistakes {
  static int counter;
  long wide;

  static native void make(String mistake, Mistakes object, int[] numbers);

  static void call(Object argument) {}

  public static void main(String[] args) {
    System.loadLibrary("Mistakes");
    for (int i = 0; i < (args[0].equals("none") ? 2000 : 1); i++) make(args[0], new Mistakes(), new int[4]);
  }
}
