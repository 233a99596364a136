// flags: -Xmx64m
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** A conservative collector may keep any one object: this asks that most dead referents go, and no live one. */
public class ClearedReferences {
  static final int COUNT = 1000;

  static void strength(boolean phantom) throws InterruptedException {
    ReferenceQueue<int[]> queue = new ReferenceQueue<>();
    List<Reference<int[]>> references = new ArrayList<>();
    int[][] kept = new int[COUNT][];
    for (int i = 0; i < 2 * COUNT; i++) {
      int[] referent = {i};
      if (i < COUNT) kept[i] = referent;
      references.add(phantom ? new PhantomReference<>(referent, queue) : new WeakReference<>(referent, queue));
    }
    System.gc();
    int cleared = 0;
    for (int i = 0; i < COUNT * 9 / 10; i++) cleared += queue.remove().refersTo(null) ? 1 : 0;
    int intact = 0;
    for (int i = 0; i < COUNT; i++) intact += references.get(i).refersTo(kept[i]) && kept[i][0] == i ? 1 : 0;
    System.out.println(cleared + " cleared, " + intact + " intact, get " + (references.get(0).get() != null));
  }

  /** Four times the heap passes through soft references. */
  static void softUnderPressure() {
    List<SoftReference<byte[]>> references = new ArrayList<>();
    for (int i = 0; i < 1024; i++) references.add(new SoftReference<>(new byte[256 << 10]));
    int cleared = 0;
    for (SoftReference<byte[]> reference : references) cleared += reference.get() == null ? 1 : 0;
    System.out.println("most soft references cleared: " + (cleared > 700));
  }

  static int present(List<WeakReference<Object>> references) {
    int present = 0;
    for (WeakReference<Object> reference : references) present += reference.get() == null ? 0 : 1;
    return present;
  }

  /** Compiled code reads the referent afresh after a collection. */
  static void hotGet() {
    Object[] kept = new Object[100];
    List<WeakReference<Object>> references = new ArrayList<>();
    for (int i = 0; i < kept.length; i++) references.add(new WeakReference<>(kept[i] = new Object()));
    int total = 0;
    for (int i = 0; i < 500; i++) total += present(references);
    for (int i = 0; i < kept.length; i++) kept[i] = null;
    System.gc();
    System.out.println(total + " then few: " + (present(references) < 20));
  }

  public static void main(String[] args) throws InterruptedException {
    SoftReference<int[]> soft = new SoftReference<>(new int[1]);
    strength(false);
    strength(true);
    System.out.println("soft kept while there is room: " + (soft.get() != null));
    hotGet();
    softUnderPressure();
  }
}
