import java.io.IOException;

/** Behaves in the way that its argument names, mostly so that runs cannot agree. */
public class Telltale {
  public static void main(String[] args) throws IOException, InterruptedException {
    boolean interpreted = System.getProperty("java.vm.info").contains("interpreted");
    System.out.println("first");
    switch (args[0]) {
      case "output" -> System.out.println(interpreted ? "<b>\u001b[2Jslow" : "fast");
      case "status" -> System.exit(interpreted ? 3 : 0);
      case "time" -> System.out.println(System.nanoTime());
      case "input" -> System.exit(System.in.read());
      case "stall" -> Thread.sleep(interpreted ? Long.MAX_VALUE : 0);
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
