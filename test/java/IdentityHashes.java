import java.util.HashSet;
import java.util.Set;

/** Identity hashes fill all their bits, are not inherited with an address, and survive each state of a lock. */
public class IdentityHashes {
  static int hashUnderLock(Object object) {
    synchronized (object) {
      synchronized (object) {
        return System.identityHashCode(object);
      }
    }
  }

  static boolean keepsItsHash(int round) throws InterruptedException {
    Object object = new Object();
    int hash = round % 2 == 0 ? object.hashCode() : hashUnderLock(object);
    boolean isKept = hash == hashUnderLock(object) && !Thread.holdsLock(object);
    if (round % 500 < 2) {
      synchronized (object) {
        object.wait(1);
        System.gc();
        isKept &= Thread.holdsLock(object);
      }
      System.gc();
    }
    return isKept && hash == object.hashCode() && hash == hashUnderLock(object);
  }

  public static void main(String[] args) throws InterruptedException {
    Set<Integer> seen = new HashSet<>();
    int[] ones = new int[32];
    int count = 2000;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int hash = new Object().hashCode();
      seen.add(hash);
      for (int bit = 0; bit < 32; bit++) ones[bit] += hash >>> bit & 1;
      if (i % 200 == 0) System.gc();
      kept += keepsItsHash(i) ? 1 : 0;
    }
    StringBuilder spread = new StringBuilder();
    for (int bit = 0; bit < 32; bit++) spread.append(Math.abs(ones[bit] - count / 2) < count / 10 ? '+' : '-');
    System.out.println(spread + " " + (seen.size() > count - 3) + " " + kept);
  }
}
