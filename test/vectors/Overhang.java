import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** A masked access may start before its array, and that address alone does not keep the array in place. */
public class Overhang {
  static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_512;
  static final VectorMask<Integer> LAST_FOUR = VectorMask.fromLong(SPECIES, 0xf000);
  static int[] array;
  static Object garbage;

  static void subject(int rounds) {
    for (int i = 0; i < rounds; i++) {
      IntVector.fromArray(SPECIES, array, -12, LAST_FOUR).add(1).intoArray(array, -12, LAST_FOUR);
      garbage = new long[30];
    }
  }

  public static void main(String[] args) throws InterruptedException {
    array = new int[4];
    for (int i = 0; i < 500; i++) subject(20);
    // So that no stale word of this stack pins it.
    Thread maker = new Thread(() -> array = new int[4]);
    maker.start();
    maker.join();
    subject(200_000);
    System.out.println(Arrays.toString(array));
  }
}
