// flags: -Xmx64m -XX:CollectEvery=10
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** References that have grown old are written to and dropped with their referents, while the whole heap is traced. */
public class DroppedWeakReferences {
  static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
  static Object garbage;

  static final class Entry extends WeakReference<Object> {
    final int number;
    final int complement;
    Object note;

    Entry(Object referent, int number) {
      super(referent, QUEUE);
      this.number = number;
      complement = ~number;
    }
  }

  public static void main(String[] args) {
    Entry[] entries = new Entry[2000];
    Object[] referents = new Object[entries.length];
    int damaged = 0;
    for (int n = 0; n < 60_000; n++) {
      int slot = n % entries.length;
      if (entries[slot] != null) entries[slot].note = QUEUE;
      // Its neighbours go on dirtying its card.
      int earlier = (n + 1) % entries.length;
      if (entries[earlier] != null) entries[earlier].note = QUEUE;
      referents[slot] = new Object();
      entries[slot] = new Entry(referents[slot], n);
      garbage = new long[40];
      for (Reference<?> cleared; (cleared = QUEUE.poll()) != null; ) {
        Entry entry = (Entry) cleared;
        if (entry.number != ~entry.complement || entry.get() != null) damaged++;
      }
    }
    int lost = 0;
    for (int slot = 0; slot < entries.length; slot++) lost += entries[slot].get() == referents[slot] ? 0 : 1;
    System.out.println(damaged + " damaged, " + lost + " lost");
  }
}
