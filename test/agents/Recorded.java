import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.Registered;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import jdk.jfr.consumer.RecordingStream;

/** Records itself, and reads what it has recorded. */
public class Recorded {
  @Name("test.Sale")
  static class Sale extends Event {
    int number;
    String item;
    Class<?> type;
  }

  static final class Refund extends Sale {}

  @Registered(false)
  static final class Hidden extends Event {}

  static final class Lock {}

  static volatile Object sink;

  static void sell(int number, String item) {
    Sale sale = new Sale();
    sale.begin();
    sale.number = number;
    sale.item = item;
    sale.type = Lock.class;
    sale.commit();
  }

  static String itemFor(int number) {
    return number % 5000 == 0 ? "\u00e9\u4e16".repeat(20_000) : "an item that the pool takes " + number % 7;
  }

  static List<RecordedEvent> finish(Recording recording) throws Exception {
    recording.dump(Path.of("own.jfr"));
    recording.close();
    return RecordingFile.readAllEvents(Path.of("own.jfr"));
  }

  /** Each recording that starts or stops begins a chunk. */
  static void acrossChunks(boolean toDisk) throws Exception {
    Recording recording = new Recording();
    recording.setToDisk(toDisk);
    recording.start();
    new Refund().commit();
    new Hidden().commit();
    Thread seller = new Thread(() -> {
      for (int i = 0; i < 20_000; i++) sell(i, itemFor(i));
    }, "seller");
    seller.start();
    for (int i = 0; toDisk && i < 10; i++) {
      try (Recording other = new Recording()) {
        other.start();
      }
    }
    seller.join();
    TreeSet<String> kinds = new TreeSet<>();
    TreeSet<Integer> numbers = new TreeSet<>();
    for (RecordedEvent event : finish(recording)) {
      String name = event.getEventType().getName();
      if (name.startsWith("jdk.")) continue;
      if (name.equals("test.Sale")) {
        int number = event.getInt("number");
        name += " " + (numbers.add(number) && itemFor(number).equals(event.getString("item")))
            + " " + event.getClass("type").getName();
      }
      kinds.add(name + " " + event.getThread().getJavaName()
          + " " + event.getStackTrace().getFrames().get(0).getMethod().getName());
    }
    System.out.println(numbers.size() + " " + kinds);
  }

  static void grind() {
    for (int i = 0; i < 100_000; i++) sink = new long[20];
  }

  static void blockAndWait() throws InterruptedException {
    Lock lock = new Lock();
    Thread blocked = new Thread(() -> {
      synchronized (lock) {
        LockSupport.parkNanos(lock, 30_000_000);
      }
    }, "blocked");
    synchronized (lock) {
      lock.wait(30);
      blocked.start();
      while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(30);
    }
    blocked.join();
  }

  static String summary(RecordedEvent event) {
    for (String field : List.of("monitorClass", "parkedClass")) {
      if (!event.hasField(field)) continue;
      return event.getClass(field) != null && event.getClass(field).getName().endsWith("$Lock") ? "on the lock" : null;
    }
    if (event.hasField("thread")) return event.getThread("thread").getJavaName().equals("blocked") ? "blocked" : null;
    if (event.hasField("cause")) return event.getString("cause").equals("System.gc()") ? "asked for" : null;
    if (!event.hasField("sampledThread") && !event.hasField("weight")) return "";
    return event.getStackTrace().getFrames().stream()
        .anyMatch(frame -> frame.getMethod().getName().equals("grind")) ? "in grind" : null;
  }

  /** The stream ends once it has seen every kind. */
  static void streamed() throws Exception {
    List<String> names = List.of("ThreadStart", "ThreadEnd", "ThreadSleep", "ThreadPark", "JavaMonitorEnter",
        "JavaMonitorWait", "GarbageCollection", "ExecutionSample", "ObjectAllocationSample", "JavaThreadStatistics",
        "CPULoad");
    TreeSet<String> seen = new TreeSet<>();
    CountDownLatch missing = new CountDownLatch(names.size());
    try (RecordingStream stream = new RecordingStream()) {
      for (String name : names) {
        stream.enable("jdk." + name).withThreshold(Duration.ZERO).withPeriod(Duration.ofMillis(20)).withStackTrace()
            .with("throttle", "1000/s");
        stream.onEvent("jdk." + name, event -> {
          String summary = summary(event);
          if (summary != null && seen.add(name + " " + summary)) missing.countDown();
        });
      }
      stream.startAsync();
      blockAndWait();
      System.gc();
      while (missing.getCount() > 0) grind();
    }
    System.out.println(seen);
  }

  public static void main(String[] args) throws Exception {
    sell(0, "before any recording");
    System.out.println(new Sale().isEnabled() + " " + EventType.getEventType(Sale.class).getName());
    acrossChunks(true);
    acrossChunks(false);
    streamed();
  }
}
