/** A debuggee whose compiled frame has no objects for its locals, and one place for two of them. */
public class Removed {
  static final class Pair {
    int count;
    int[] numbers = {3, 4};
  }

  static void ready() {}

  static void reached() {}

  // CHECK-LABEL: subject
  // CHECK-NOT: New
  // CHECK-NOT: Lock
  // CHECK: StoreHome
  // CHECK-NOT: New
  static int subject(int value, Runnable hook) {
    Pair pair = new Pair();
    Pair same = pair;
    int copy = value;
    int constant = 9;
    synchronized (pair) {
      pair.count = value + 1;
      hook.run();
      return same.count + 10 * pair.numbers[1] + 100 * copy + 1000 * value + 10_000 * constant;
    }
  }

  public static void main(String[] args) {
    // With so many classes, the call is not inlined.
    Runnable[] hooks = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}};
    for (int i = 0; i < 50_000; i++) subject(i, hooks[i % hooks.length]);
    ready();
    System.out.println(subject(1, Removed::reached));
  }
}
