// since: 25
// unmounts: yes
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Many more virtual threads than carriers hold monitors, want them and wait on them. One that pinned would hang. */
public class VirtualMonitors {
  interface Task {
    void run() throws InterruptedException;
  }

  static final class Gate {}

  static int counter;

  static Thread start(Thread.Builder builder, Task task) {
    return builder.start(() -> {
      try {
        task.run();
      } catch (InterruptedException e) {
        System.out.println("interrupted " + Thread.interrupted());
      }
    });
  }

  static List<Thread> startAll(int count, Task task) {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) threads.add(start(Thread.ofVirtual().name("many"), task));
    return threads;
  }

  static void await(List<Thread> threads, Thread.State state) {
    for (Thread thread : threads) {
      while (thread.getState() != state) Thread.yield();
    }
  }

  static void joinAll(List<Thread> threads) throws InterruptedException {
    for (Thread thread : threads) thread.join();
  }

  static void printDump() throws Exception {
    Path file = Files.createTempDirectory("dump").resolve("threads");
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
    List<String> lines = Files.readAllLines(file);
    for (String part : List.of("\"many\" virtual BLOCKED", "\"many\" virtual WAITING",
        "waiting to lock <VirtualMonitors$Gate", "waiting on <VirtualMonitors$Gate")) {
      System.out.println(part + " " + lines.stream().filter(line -> line.contains(part)).count());
    }
    Files.delete(file);
    Files.delete(file.getParent());
  }

  static void entering() throws Exception {
    Gate gate = new Gate();
    CountDownLatch released = new CountDownLatch(1);
    Thread owner = start(Thread.ofVirtual().name("owner"), () -> {
      synchronized (gate) {
        released.await();
        System.out.println(Thread.holdsLock(gate));
      }
    });
    await(List.of(owner), Thread.State.WAITING);
    Task increment = () -> {
      synchronized (gate) {
        int before = counter;
        Thread.yield();
        counter = before + 1;
      }
    };
    List<Thread> threads = startAll(50, increment);
    await(threads, Thread.State.BLOCKED);
    printDump();
    threads.add(start(Thread.ofPlatform(), increment));
    await(threads, Thread.State.BLOCKED);
    System.gc();
    released.countDown();
    joinAll(threads);
    System.out.println(counter);
  }

  static void waiting() throws Exception {
    Gate gate = new Gate();
    boolean[] open = {false};
    List<Thread> threads = startAll(50, () -> {
      synchronized (gate) {
        synchronized (gate) {
          while (!open[0]) gate.wait();
        }
        gate.wait(1);
        counter++;
      }
    });
    await(threads, Thread.State.WAITING);
    printDump();
    threads.getFirst().interrupt();
    threads.removeFirst().join();
    synchronized (gate) {
      open[0] = true;
      gate.notifyAll();
      await(threads, Thread.State.BLOCKED);
    }
    joinAll(threads);
    System.out.println(counter);
  }

  /** Threads of both kinds take turns, with and without time limits. */
  static void turns() throws Exception {
    Gate gate = new Gate();
    int[] turn = {0};
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      int id = i;
      threads.add(start(i % 4 == 0 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> {
        for (int round = 0; round < 60; round++) {
          synchronized (gate) {
            while (turn[0] % 12 != id) gate.wait(id % 2);
            turn[0]++;
            gate.notifyAll();
          }
        }
      }));
    }
    joinAll(threads);
    System.out.println(turn[0]);
  }

  static final Gate CONTENDED = new Gate();

  static void pass() {
    synchronized (CONTENDED) {
      counter++;
    }
  }

  static class First {
    static { pass(); }
  }

  static class Second {
    static { pass(); }
  }

  /** Both carriers are pinned behind a thread that has unmounted, and that can have neither. */
  static void noCarrierLeft() throws Exception {
    List<Thread> threads = new ArrayList<>();
    synchronized (CONTENDED) {
      for (Task task : List.<Task>of(VirtualMonitors::pass, First::new, Second::new)) {
        threads.addAll(startAll(1, task));
        await(threads, Thread.State.BLOCKED);
      }
    }
    joinAll(threads);
    System.out.println(counter);
  }

  public static void main(String[] args) throws Exception {
    entering();
    waiting();
    turns();
    noCarrierLeft();
  }
}
