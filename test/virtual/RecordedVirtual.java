// since: 21
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Virtual threads write events on both sides of a yield, and one is pinned. */
public class RecordedVirtual {
  @Name("Step")
  static class Step extends Event {
    String text;
  }

  static class Pinning {
    static { LockSupport.parkNanos(30_000_000); }
  }

  public static void main(String[] args) throws Exception {
    Path file = Path.of("virtual.jfr");
    try (Recording recording = new Recording()) {
      for (String name : List.of("Step", "jdk.VirtualThreadStart", "jdk.VirtualThreadEnd", "jdk.VirtualThreadPinned"))
        recording.enable(name);
      recording.start();
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        threads.add(Thread.ofVirtual().name("worker").start(() -> {
          for (int length = 1; length < 3000; length *= 10) {
            Step step = new Step();
            step.text = Thread.currentThread().threadId() + " " + "x".repeat(length);
            step.commit();
            Thread.yield();
          }
        }));
      }
      for (Thread thread : threads) thread.join();
      Thread.ofVirtual().name("pinned").start(Pinning::new).join();
      recording.dump(file);
    }
    for (var event : RecordingFile.readAllEvents(file)) {
      var thread = event.getThread();
      // A worker may be pinned by chance, while another initialises a class.
      if (event.getEventType().getName().endsWith("Pinned") && thread.getJavaName().equals("worker")) continue;
      boolean isOwn = !event.hasField("text") || event.getString("text").startsWith(thread.getJavaThreadId() + " ");
      String name = event.getEventType().getName();
      System.out.println(name + " " + thread.getJavaName() + " " + thread.isVirtual() + " " + isOwn);
    }
  }
}
