import support.Trace;

/** JVMS 5.5: what initializes a class and what does not, also when hot code gets there first. */
public class InitializationOrder {
  static int say(String what) {
    System.out.println("  initializing " + what);
    return what.length();
  }

  interface Plain { int VALUE = say("Plain"); }
  interface WithDefault { int VALUE = say("WithDefault"); default void method() {} }
  static class Parent { static int inherited = say("Parent"); }
  static class Child extends Parent implements Plain, WithDefault { static { say("Child"); } }
  static class ByGet { static int value = say("ByGet"); }
  static class ByPut { static int value = say("ByPut"); }
  static class ByCall { static { effect += say("ByCall"); } static int get() { return 1; } }
  static class ByNew { static { say("ByNew"); } ByNew(int unused) {} }
  static class Never { static final int CONSTANT = 3; static { say("Never"); } }
  static class Ping { static int first = 1; static int second = Pong.seen + 10; }
  static class Pong { static int seen = Ping.first * 100 + Ping.second; }

  static class Failing {
    static int value = 1 / (say("Failing") - 7);

    static int get() {
      return 2;
    }
  }

  static class AfterFailing extends Failing {}

  static class Fatal {
    static int value = fail();

    static int fail() {
      throw new LinkageError("not wrapped");
    }
  }

  /** Its methods get hot while its finals are still zero, which therefore are not constants yet. */
  static class HotWhileInitializing {
    static final long BEFORE = sum();
    static final int FACTOR = say("HotWhileInitializing");
    static final long AFTER = sum();

    static int scale(int i) {
      return i * FACTOR + 1;
    }

    static long sum() {
      long sum = 0;
      for (int i = 0; i < 20000; i++) sum += scale(i);
      return sum;
    }
  }

  static int effect;

  static long touch(int which, Object probe) {
    return switch (which) {
      case 1 -> Child.inherited;
      case 2 -> new Child() instanceof Plain ? 1 : 0;
      case 3 -> ByGet.value;
      case 4 -> (ByPut.value = -5) + ByPut.value;
      case 5 -> effect + ByCall.get() + 100 * effect;
      case 6 -> new ByNew(++effect).getClass().getName().length();
      case 7 -> Never.CONSTANT + new Never[2][2].length + (probe instanceof Never ? 1 : 0) + Never.class.getModifiers();
      case 8 -> Ping.second * 1000 + Pong.seen;
      case 9 -> Failing.value;
      case 10 -> Failing.get();
      case 11 -> new AfterFailing().hashCode();
      case 12 -> Fatal.value;
      case 13 -> HotWhileInitializing.BEFORE * 31 + HotWhileInitializing.AFTER;
      default -> effect;
    };
  }

  static class Top {
    static {
      new Low();
      System.out.println("Top");
    }
  }

  interface OfMiddle {
    Object NOTE = System.out.append("OfMiddle\n");

    default void act() {}
  }

  static class Middle extends Top implements OfMiddle {}

  /** It leaves its superclass's interfaces to that. */
  static class Low extends Middle {}

  public static void main(String[] args) {
    new Middle();
    for (int i = 0; i < 5000; i++) touch(0, "");
    for (int which = 0; which <= 13; which++) {
      for (int i = 0; i < 400; i++) {
        try {
          Trace.add(touch(which, ""));
        } catch (LinkageError e) {
          if (i < 2) System.out.println("  " + e + (i == 0 ? ", caused by " + e.getCause() : ""));
          Trace.add(e);
        }
      }
      Trace.print(which);
    }
  }
}
