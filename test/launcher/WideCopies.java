import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Copies 4,000 bytes of one pattern in each way, for WatchedMoves.c to recognise. */
public class WideCopies {
  static void copyBytes(byte[] bytes) {
    System.arraycopy(bytes, 0, new byte[4000], 0, 4000);
  }

  static void copyWider(char[] chars, int[] ints, long[] longs) {
    System.arraycopy(chars, 0, new char[2000], 0, 2000);
    System.arraycopy(ints, 0, new int[1000], 0, 1000);
    System.arraycopy(longs, 0, new long[500], 0, 500);
    System.arraycopy(longs.clone(), 0, longs, 0, 500);
    // These go through Unsafe.copyMemory and Unsafe.copySwapMemory.
    for (ByteOrder order : new ByteOrder[] {ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN}) {
      ByteBuffer.allocateDirect(4000).order(order).asLongBuffer().put(longs).flip().get(longs);
    }
  }

  public static void main(String[] args) {
    byte[] bytes = new byte[4000];
    char[] chars = new char[2000];
    int[] ints = new int[1000];
    long[] longs = new long[500];
    Arrays.fill(bytes, (byte) 0x5B);
    Arrays.fill(chars, (char) 0x5B5B);
    Arrays.fill(ints, 0x5B5B5B5B);
    Arrays.fill(longs, 0x5B5B5B5B5B5B5B5BL);
    System.out.println("bytes");
    copyBytes(bytes);
    System.out.println("wider");
    copyWider(chars, ints, longs);
    System.out.println("done");
  }
}
