import java.nio.file.Path;
import jdk.jfr.Event;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** A thread that is held up just as it commits an event, while several chunks begin, keeps that event's constants. */
@SuppressWarnings("removal")
public class LateEvents {
  static final String TEXT = "a text that the pool takes";

  static final class Note extends Event {
    String text = TEXT;
  }

  static boolean isCommitting(Thread thread) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.getMethodName().equals("putAddress") || frame.getMethodName().equals("storeStoreFence")) return true;
    }
    return false;
  }

  static int holdUp(Thread writer) throws InterruptedException {
    int times = 0;
    for (int tries = 0; tries < 5000 && times < 3; tries++) {
      Thread.sleep(1);
      writer.suspend();
      if (isCommitting(writer)) {
        times++;
        for (int i = 0; i < 2; i++) {
          try (Recording other = new Recording()) {
            other.start();
          }
        }
      }
      writer.resume();
    }
    return times;
  }

  public static void main(String[] args) throws Exception {
    Path file = Path.of("late.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      // So that neither thread is suspended while it loads a class that the other needs.
      for (int i = 0; i < 3; i++) new Note().commit();
      isCommitting(Thread.currentThread());
      Thread writer = new Thread(() -> {
        while (!Thread.interrupted()) new Note().commit();
      });
      writer.start();
      System.out.println("held up " + holdUp(writer));
      writer.interrupt();
      writer.join();
      recording.dump(file);
    }
    int lost = 0;
    try (RecordingFile events = new RecordingFile(file)) {
      while (events.hasMoreEvents()) {
        RecordedEvent event = events.readEvent();
        if (event.getEventType().getName().endsWith("Note") && !TEXT.equals(event.getString("text"))) lost++;
      }
    }
    System.out.println("lost " + lost);
  }
}
