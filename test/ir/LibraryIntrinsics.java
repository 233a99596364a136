import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

// off: -XX:-InlineIntrinsics -XX:-UseLibraryKernels
public class LibraryIntrinsics {
  // CHECK-LABEL: graph LibraryIntrinsics::subjectNumbers
  // CHECK: Sqrt
  // CHECK: BitCount
  // OFF-LABEL: graph LibraryIntrinsics::subjectNumbers
  // OFF-NOT: {{Sqrt|BitCount|CallLeaf}}
  static int subjectNumbers(int x) {
    return Integer.bitCount((int) Math.sqrt(x));
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectObjects
  // CHECK-NOT: Call
  static boolean subjectObjects(Object x) {
    return x.getClass().isArray() | System.identityHashCode(x) == 0 | x == Thread.currentThread();
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectClasses
  // CHECK-NOT: Call <
  // CHECK: Return
  static boolean subjectClasses(Class<?> a, Class<?> b) {
    return a.isAssignableFrom(b) | a.isHidden() | a.getSuperclass() == b | a.getModifiers() == 1;
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectArrays
  // CHECK: NewArray
  // CHECK-COUNT-2: CallLeaf <moveElements>
  // CHECK: CallLeaf{{.*}} <equals>
  // CHECK: CallLeaf{{.*}} <hashCode>
  static int subjectArrays(int[] values) {
    int[] copy = values.clone();
    System.arraycopy(values, 0, copy, 1, 2);
    return Arrays.equals(values, copy) ? Arrays.hashCode(copy) : 0;
  }

  static class Pair implements Cloneable {
    int number;
    Object object;

    // CHECK-LABEL: graph LibraryIntrinsics$Pair::subjectClone
    // CHECK-NOT: CallHelper
    // CHECK: New
    // CHECK: StoreUnchecked
    // CHECK-NOT: CallHelper
    Object subjectClone() throws CloneNotSupportedException {
      return clone();
    }
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectStrings
  // CHECK: CallLeaf{{.*}} <indexOfChar>
  // CHECK: CallLeaf{{.*}} <compareTo>
  static int subjectStrings(String a, String b) {
    return a.indexOf('c') + a.compareTo(b);
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectProduct
  // CHECK: CallHelper{{.*}} <implMultiplyToLen>
  static BigInteger subjectProduct(BigInteger a, BigInteger b) {
    return a.multiply(b);
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectChecksum
  // CHECK: CallLeaf{{.*}} <update>
  static void subjectChecksum(CRC32 crc, int value) {
    crc.update(value);
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectSpin
  // CHECK: CallLeaf{{.*}} <spinWait>
  static void subjectSpin() {
    Thread.onSpinWait();
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectBuffer
  // CHECK: CallLeaf{{.*}} <copyBytes>
  static void subjectBuffer(ByteBuffer buffer, byte[] bytes) {
    buffer.put(0, bytes);
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectFewBytes
  // CHECK-NOT: Call
  // CHECK-COUNT-2: StoreUnchecked
  // CHECK-NOT: Call
  static void subjectFewBytes(byte[] from, byte[] to) {
    System.arraycopy(from, 0, to, 1, 5);
  }

  // The first store is known to leave the buffer's own fields alone.
  // CHECK-LABEL: graph LibraryIntrinsics::subjectHeapBuffer
  // CHECK: StoreUnchecked
  // CHECK-NOT: LoadField
  // CHECK: StoreUnchecked
  static void subjectHeapBuffer(ByteBuffer buffer) {
    buffer.putInt(0, 1).putInt(4, 2);
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectUnsigned
  // CHECK: DivideUnsigned
  // CHECK: ReverseBits
  static int subjectUnsigned(int a, int b) {
    return Integer.reverse(Integer.divideUnsigned(a, b));
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectSquare
  // CHECK-NOT: Call
  // CHECK: Multiply
  static double subjectSquare(double x) {
    return Math.pow(x, 2);
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectKeyword
  // CHECK-NOT: Call
  // CHECK: LoadUnchecked
  // CHECK-NOT: Call
  static boolean subjectKeyword(String word) {
    return word.equals("for");
  }

  // CHECK-LABEL: graph LibraryIntrinsics::subjectMatrix
  // CHECK-NOT: Call
  // CHECK-COUNT-3: NewArray
  // OFF-LABEL: graph LibraryIntrinsics::subjectMatrix
  // OFF: CallHelper
  static int[][] subjectMatrix(int columns) {
    return new int[2][columns];
  }

  public static void main(String[] args) throws CloneNotSupportedException {
    for (int i = 0; i < 3000; i++) subjectNumbers(i);
    for (int i = 0; i < 3000; i++) subjectObjects(args);
    for (int i = 0; i < 3000; i++) subjectClasses(Number.class, Long.class);
    for (int i = 0; i < 3000; i++) subjectArrays(new int[4]);
    for (int i = 0; i < 3000; i++) new Pair().subjectClone();
    for (int i = 0; i < 3000; i++) subjectStrings("abc", "abd");
    BigInteger big = BigInteger.ONE.shiftLeft(100);
    for (int i = 0; i < 3000; i++) subjectProduct(big, big.negate());
    CRC32 crc = new CRC32();
    for (int i = 0; i < 3000; i++) subjectChecksum(crc, i);
    for (int i = 0; i < 3000; i++) subjectSpin();
    ByteBuffer buffer = ByteBuffer.allocateDirect(40);
    for (int i = 0; i < 3000; i++) subjectBuffer(buffer, new byte[40]);
    for (int i = 0; i < 3000; i++) subjectFewBytes(new byte[8], new byte[8]);
    for (int i = 0; i < 3000; i++) subjectHeapBuffer(ByteBuffer.allocate(8));
    for (int i = 0; i < 3000; i++) subjectUnsigned(i, 3);
    for (int i = 0; i < 3000; i++) subjectSquare(i);
    for (int i = 0; i < 3000; i++) subjectKeyword(Integer.toString(i));
    for (int i = 0; i < 3000; i++) subjectMatrix(i & 7);
  }
}
