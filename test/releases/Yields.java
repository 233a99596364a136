// since: 21
// unmounts: yes
// flags: -Djdk.trackAllThreads=false -Djdk.virtualThreadScheduler.parallelism=3
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a virtual thread's frames hold outlasts its yields, whichever engine runs them and whichever carrier. */
public class Yields {
  static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();
  static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();

  static native int callBack(Runnable task);

  static native String throughKeptEnv(Object object);

  record Link(Link next, long value) {}

  static <T> List<T> onEach(int count, IntFunction<Callable<T>> tasks) throws Exception {
    List<FutureTask<T>> futures = new ArrayList<>();
    for (int i = 0; i < count; i++) futures.add(new FutureTask<>(tasks.apply(i)));
    futures.forEach(Thread::startVirtualThread);
    List<T> results = new ArrayList<>();
    for (FutureTask<T> future : futures) results.add(future.get());
    return results;
  }

  /** Each frame has values of every kind, and objects that nothing else refers to. */
  static long descend(int depth, long seed, double scale, Object shape) {
    Link own = new Link(new Link(null, seed), depth);
    int[] numbers = new int[depth % 40 + 1];
    Arrays.fill(numbers, depth);
    float half = (float) scale / 2;
    if (depth % 5 == 0) Thread.yield();
    long below = depth == 0 ? 1 : descend(depth - 1, seed * 31 + 7, scale + 0.25, shape);
    if (depth % 7 == 0) Thread.yield();
    // The last threads bring a class that compiled code has not seen.
    long tag = shape instanceof String text ? text.length() : shape.hashCode();
    return below * 17 + own.next.value + own.value + numbers[numbers.length - 1] + (long) (half * scale) + tag;
  }

  static long loop(int rounds) {
    long sum = 0;
    Link chain = null;
    for (int i = 0; i < rounds; i++) {
      sum = sum * 3 + i;
      if (i % 1000 == 0) {
        chain = new Link(chain, sum);
        Thread.yield();
      }
    }
    for (; chain != null; chain = chain.next) sum ^= chain.value;
    return sum;
  }

  static void failAfterYields(int depth, StringBuilder log) {
    try {
      Thread.yield();
      if (depth == 0) throw new IllegalStateException();
      failAfterYields(depth - 1, log);
    } finally {
      Thread.yield();
      log.append(depth);
    }
  }

  static String identity(int id) {
    Thread self = Thread.currentThread();
    LOCAL.set(id);
    StringBuilder log = new StringBuilder();
    ScopedValue.where(SCOPED, id).run(() -> {
      try {
        failAfterYields(3, log);
      } catch (IllegalStateException e) {
        log.append(' ').append(Arrays.stream(e.getStackTrace()).map(StackTraceElement::getMethodName).toList());
      }
      log.append(SCOPED.get() == id && LOCAL.get() == id && self == Thread.currentThread());
    });
    return log + " " + StackWalker.getInstance().walk(frames -> frames.map(x -> x.getMethodName()).toList());
  }

  static int depthReached(int depth) {
    try {
      if (depth % 1024 == 0 && depth < 2000) Thread.yield();  // an overflow inside it would break the library
      return depthReached(depth + 1);
    } catch (StackOverflowError e) {
      return depth;
    }
  }

  static int count(int depth) {
    if (depth > 0) return count(depth - 1) + 1;
    Thread.yield();
    return 0;
  }

  static void awaitParked(Thread thread) {
    while (thread.getState() != Thread.State.WAITING) Thread.yield();
  }

  static void parkedStacks() throws Exception {
    CountDownLatch released = new CountDownLatch(1);
    List<WeakReference<Object>> held = new ArrayList<>();
    List<WeakReference<Object>> lost = new ArrayList<>();
    List<Thread> reachable = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      List<WeakReference<Object>> references = i % 2 == 0 ? held : lost;
      Thread thread = Thread.startVirtualThread(() -> {
        int[] own = {1};
        references.add(new WeakReference<>(own));
        while (released.getCount() != 0) LockSupport.park();
        own[0]++;
      });
      awaitParked(thread);
      if (i % 2 == 0) reachable.add(thread);
    }
    for (int i = 0; i < 3; i++) System.gc();
    System.out.println("held " + held.stream().filter(x -> x.get() != null).count());
    // A carrier's stack may still name the last few.
    System.out.println("lost " + (lost.stream().filter(x -> x.get() == null).count() >= 40));
    System.out.println(Arrays.stream(reachable.get(0).getStackTrace()).map(StackTraceElement::getMethodName).toList());
    released.countDown();
    for (Thread thread : reachable) {
      LockSupport.unpark(thread);
      thread.join();
    }
  }

  static String carrier() {
    return Thread.currentThread().toString().replaceAll(".*@", "");
  }

  static boolean keepsCarrier() {
    String before = carrier();
    for (int i = 0; i < 20; i++) {
      LockSupport.parkNanos(1000);
      if (!carrier().equals(before)) return false;
    }
    return true;
  }

  static class Initialized {
    static final boolean KEPT = keepsCarrier();
  }

  static String pinned() {
    boolean[] kept = {false};
    int result = callBack(() -> kept[0] = keepsCarrier());
    Thread.yield();
    return result + " " + kept[0] + " " + Initialized.KEPT + " " + throughKeptEnv(List.of(1));
  }

  public static void main(String[] args) throws Exception {
    System.loadLibrary("Yields");
    System.out.println(onEach(120, id -> () -> descend(id % 60, id, id, id < 110 ? "text" : (Object) id)).hashCode());
    System.out.println(onEach(6, id -> () -> loop(100_000 + id)));
    System.out.println(onEach(40, id -> () -> identity(id)).stream().distinct().toList());
    System.out.println(onEach(3, id -> () -> depthReached(0) > 2000 && count(2000) == 2000));
    parkedStacks();
    System.out.println(onEach(12, id -> Yields::pinned).stream().distinct().toList());
    System.out.println(IntStream.range(0, 3).mapToLong(i -> descend(10, i, i, "")).sum());
  }
}
