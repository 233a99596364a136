/** What the options came to. */
public class Limits {
  public static void main(String[] args) {
    System.out.println("heap " + Runtime.getRuntime().maxMemory());
    System.out.println("processors " + Runtime.getRuntime().availableProcessors());
    System.out.println("property " + System.getProperty("name"));
    try {
      java.nio.ByteBuffer.allocateDirect(2 << 20);
    } catch (OutOfMemoryError e) {
      System.out.println("no direct memory");
    }
  }
}
