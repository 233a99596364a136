import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;

/** Says whether any finalizer has run by the time that an object with one is gone. */
public class Finalized {
  static volatile boolean finalized;

  @Override
  @SuppressWarnings({"deprecation", "removal"})
  protected void finalize() {
    finalized = true;
  }

  public static void main(String[] args) throws InterruptedException {
    ReferenceQueue<Object> gone = new ReferenceQueue<>();
    List<Object> references = new ArrayList<>();
    for (int i = 0; i < 100; i++) references.add(new PhantomReference<>(new Finalized(), gone));
    while (gone.remove(10) == null) System.gc();
    System.out.println(finalized ? "finalized" : "only collected");
    references.clear();
  }
}
