import java.util.concurrent.locks.LockSupport;

/** The ways in which a program ends, and whether its shutdown hook runs. */
public class Endings {
  static {
    if (Boolean.getBoolean("fail")) throw new IllegalStateException("in the initializer");
  }

  static void outlive(Thread other) {
    Thread thread = new Thread(() -> {
      try {
        other.join();
        System.out.println("after " + other.getName());
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    });
    thread.start();

    // A daemon that never ends must not hold the VM up.
    Thread stuck = new Thread(() -> {
      while (true) LockSupport.park();
    });
    stuck.setDaemon(true);
    stuck.start();
  }

  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    System.out.println("main");
    switch (args[0]) {
      case "exit" -> System.exit(42);
      case "halt" -> Runtime.getRuntime().halt(43);
      case "outlive" -> outlive(Thread.currentThread());
      default -> throw new IllegalArgumentException("outer", new ArithmeticException("inner"));
    }
  }
}
