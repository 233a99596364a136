/** A thread keeps calling a library while the process ends in the given way. */
public class LateCalls {
  static volatile boolean isCalling;

  static native void use();

  static native void exit(int status);

  public static void main(String[] args) throws InterruptedException {
    System.loadLibrary("LateCalls");
    Thread caller = new Thread(() -> {
      while (true) {
        use();
        isCalling = true;
      }
    });
    caller.setDaemon(true);
    caller.start();
    while (!isCalling) Thread.sleep(1);
    if (args[0].equals("system")) System.exit(0);
    if (args[0].equals("native")) exit(0);
  }
}
