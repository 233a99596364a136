// since: 21
// unmounts: yes
// javac: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
// flags: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** Continuations that are no virtual thread's: nested, pinned, failing, and passed between threads. */
public class Generators {
  static final ContinuationScope OUTER = new ContinuationScope("outer");
  static final ContinuationScope INNER = new ContinuationScope("inner");

  static void attempt(Runnable task) {
    try {
      task.run();
    } catch (IllegalStateException e) {
      System.out.println(e.getMessage());
    }
  }

  static void nested() {
    List<String> log = new ArrayList<>();
    Continuation outer = new Continuation(OUTER, () -> {
      Continuation inner = new Continuation(INNER, () -> {
        for (int i = 0; i < 3; i++) {
          log.add("inner " + i);
          Continuation.yield(i == 1 ? OUTER : INNER);
        }
      });
      for (; !inner.isDone(); log.add("outer")) inner.run();
    });
    for (; !outer.isDone(); log.add("main")) {
      outer.run();
      System.gc();
    }
    System.out.println(log);
  }

  static void pinned() {
    Object lock = new Object();
    synchronized (lock) {
      new Continuation(OUTER, () -> {
        System.out.println(Thread.holdsLock(lock));
      }).run();
    }
    new Continuation(OUTER, () -> {
      Continuation.pin();
      System.out.println(Continuation.isPinned(OUTER));
      attempt(() -> Continuation.yield(OUTER));
      Continuation.unpin();
    }).run();
  }

  static void report(List<String> names) {
    for (int i = 0; i < 3; i++) {
      synchronized (names) {
        names.add(Thread.currentThread().getName());
      }
      Continuation.yield(OUTER);
    }
    throw new IllegalStateException("thrown " + names);
  }

  static void passedOn() throws InterruptedException {
    Continuation shared = new Continuation(OUTER, () -> report(new ArrayList<>()));
    Thread.ofPlatform().name("a").start(shared::run).join();
    Thread.ofVirtual().name("b").start(shared::run).join();
    Thread.ofPlatform().name("c").start(shared::run).join();
    System.out.println(Arrays.stream(shared.getStackTrace()).map(StackTraceElement::getMethodName).toList());
    attempt(shared::run);
    attempt(shared::run);
  }

  public static void main(String[] args) throws Exception {
    nested();
    Thread.startVirtualThread(Generators::nested).join();
    pinned();
    long[] sum = {0};
    // Most are dropped unfinished.
    for (int i = 0; i < 3000; i++) {
      int id = i;
      Continuation each = new Continuation(OUTER, () -> {
        long[] own = {id};
        while (Continuation.yield(OUTER)) sum[0] += own[0]++;
      });
      for (int run = 0; run < i % 4; run++) each.run();
    }
    System.out.println(sum[0]);
    passedOn();
  }
}
