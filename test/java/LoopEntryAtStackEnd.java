// flags: -Xbatch -XX:-TieredCompilation -XX:-Inline -XX:SharkCompileOnly=LoopEntryAtStackEnd::*
/** A loop moves to compiled code where the stack has no room for that. Its method's handlers still run. */
public class LoopEntryAtStackEnd {
  static final int HOT = 40000;
  static final Object LOCK = new Object();
  static int open;
  static long sum;

  static void step(int i) {
    sum += i;
  }

  static void loop() {
    synchronized (LOCK) {
      open++;
      try {
        for (int i = 0; i < HOT; i++) step(i);
      } finally {
        open--;
      }
    }
  }

  /** Tries the loop in the deepest frame, and then in each one further out until it ends. */
  static void dive(int depth) {
    if (depth == 0) return;
    try {
      dive(depth - 1);
    } catch (StackOverflowError e) {
      loop();
    }
  }

  public static void main(String[] args) {
    System.out.println(StackOverflowError.class);
    for (int i = 0; i < 4000; i++) {
      step(i);
      dive(3);
    }
    dive(Integer.MAX_VALUE);
    System.out.println(open + " " + Thread.holdsLock(LOCK));
  }
}
