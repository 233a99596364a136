// since: 21
// Small stacks let a thousand threads fit in a 32-bit address space.
// flags: -Xss256k
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads and scoped values. */
public class VirtualThreads {
  static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
  static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
  static volatile boolean released;
  static int counter;

  static native boolean isVirtual(Object object);

  static native int version();

  static native long utfLength(String text);

  static void awaitState(Thread thread, Thread.State state) {
    while (thread.getState() != state) Thread.yield();
  }

  static void waitHere() {
    while (!released) LockSupport.park();
  }

  static void life() throws Exception {
    INHERITED.set("inherited");
    Thread thread = Thread.ofVirtual().name("one").unstarted(() -> {
      Thread self = Thread.currentThread();
      System.out.println(self.getName() + " " + self.isVirtual() + " " + self.isDaemon() + " " + INHERITED.get());
      System.out.println(StackWalker.getInstance().walk(frames -> frames.findFirst()).get().getClassName());
      waitHere();
      try {
        Thread.sleep(Duration.ofDays(1));
      } catch (InterruptedException e) {
        throw new IllegalStateException("interrupted " + self.isInterrupted());
      }
    });
    thread.setUncaughtExceptionHandler((from, e) -> System.out.println(from.getName() + ": " + e));
    System.out.println(thread.getState() + " " + isVirtual(thread) + isVirtual(Thread.currentThread())
        + isVirtual(null));
    thread.start();
    awaitState(thread, Thread.State.WAITING);
    System.out.println(Arrays.stream(thread.getStackTrace()).anyMatch(x -> x.getMethodName().equals("waitHere")));
    ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    System.out.println(Thread.getAllStackTraces().containsKey(thread) + " " + bean.getThreadInfo(thread.threadId()));
    released = true;
    LockSupport.unpark(thread);
    awaitState(thread, Thread.State.TIMED_WAITING);
    System.out.println(thread.join(Duration.ofMillis(1)));
    thread.interrupt();
    thread.join();
    System.out.println(thread.getState() + " " + thread.getStackTrace().length);
  }

  static void many() throws Exception {
    int count = 1000;
    CountDownLatch started = new CountDownLatch(count);
    SynchronousQueue<Integer> queue = new SynchronousQueue<>();
    List<Future<Integer>> results = new ArrayList<>();
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < count; i++) {
        results.add(executor.submit(() -> {
          started.countDown();
          int taken = queue.take();
          synchronized (VirtualThreads.class) {
            counter++;
          }
          return taken;
        }));
      }
      started.await();
      System.gc();
      System.out.println(ManagementFactory.getThreadMXBean().getThreadCount() < count);
      for (int i = 0; i < count; i++) queue.put(i);
    }
    System.out.println(counter + " " + results.stream().mapToInt(Future::resultNow).sum());
  }

  /** Binds until the stack is full. Each level that survives must see its own binding again. */
  static void descend(int depth) {
    ScopedValue.where(DEPTH, depth).run(() -> {
      try {
        descend(DEPTH.get() + 1);
      } catch (StackOverflowError e) {
        if (depth % 4 != 0) throw e;
      }
      if (DEPTH.get() != depth) counter++;
    });
  }

  static void scopedValues() throws Exception {
    long[] sum = {0};
    for (int i = 0; i < 10_000; i++) {
      ScopedValue.where(DEPTH, i).run(() -> {
        ScopedValue.where(DEPTH, 1).run(() -> sum[0] += DEPTH.get());
        sum[0] += DEPTH.get();
      });
    }
    counter = 0;
    Thread deep = new Thread(null, () -> {
      descend(0);
      System.out.println(DEPTH.isBound());
    }, "deep", 200_000);
    deep.start();
    deep.join();
    System.out.println(sum[0] + " " + counter + " " + DEPTH.isBound());
  }

  public static void main(String[] args) throws Exception {
    System.loadLibrary("VirtualThreads");
    System.out.println(Integer.toHexString(version()) + " " + utfLength("a\u20ac"));
    life();
    many();
    scopedValues();
    // It is a daemon, so the VM ends all the same.
    released = false;
    Thread.startVirtualThread(VirtualThreads::waitHere);
  }
}
