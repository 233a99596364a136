import java.util.Arrays;

// off: -XX:-UseTypeProfile -XX:-InlineIntrinsics
public class ArrayStores {
  // CHECK-LABEL: graph ArrayStores::subjectPlain
  // CHECK-NOT: InstanceOf
  // CHECK: StoreElement
  // OFF-LABEL: graph ArrayStores::subjectPlain
  // OFF: InstanceOf
  static void subjectPlain(Object[] array, Object value) {
    array[0] = value;
  }

  // CHECK-LABEL: graph ArrayStores::subjectDeclared
  // CHECK-NOT: InstanceOf
  // CHECK: StoreElement
  static void subjectDeclared(Number[] array, Number value) {
    array[0] = value;
  }

  // The interpreter has seen that a guess would fail.
  // CHECK-LABEL: graph ArrayStores::subjectErased
  // CHECK-NOT: Guard
  // CHECK: InstanceOf
  static void subjectErased(Object[] array, Object value) {
    array[0] = value;
  }

  // CHECK-LABEL: graph ArrayStores::subjectCopy
  // CHECK-NOT: CallHelper
  // CHECK: NewArray
  // CHECK: CallLeaf <moveElements>
  // OFF-LABEL: graph ArrayStores::subjectCopy
  // OFF-NOT: moveElements
  static Object[] subjectCopy(Object[] array) {
    return Arrays.copyOfRange(array, 1, 4);
  }

  // CHECK-LABEL: graph ArrayStores::subjectShift
  // CHECK-NOT: CallHelper
  // CHECK: CallLeaf <copyReferences>
  static void subjectShift(Number[] array) {
    System.arraycopy(array, 0, array, 1, 2);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) subjectPlain(new Object[1], i);
    for (int i = 0; i < 3000; i++) subjectDeclared(new Number[1], i);
    for (int i = 0; i < 3000; i++) subjectErased(new Number[1], i);
    for (int i = 0; i < 3000; i++) subjectCopy(i % 2 == 0 ? new Number[2] : new String[5]);
    for (int i = 0; i < 3000; i++) subjectShift(new Long[3]);
  }
}
