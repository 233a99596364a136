import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A call through reflection or JNI does not keep alive the arguments of an earlier call at the same depth. */
public class StaleArguments {
  static final List<WeakReference<Object>> watched = new ArrayList<>();

  static native void callNatively(Method method, Object[] arguments);

  static void take(
      Object a0, Object a1, Object a2, Object a3, Object a4, Object a5, Object a6, Object a7, Object a8, Object a9,
      Object a10, Object a11, Object a12, Object a13, Object a14, Object a15, Object a16, Object a17, Object a18,
      Object a19, Object a20, Object a21, Object a22, Object a23, Object a24, Object a25, Object a26, Object a27,
      Object a28, Object a29, Object a30, Object a31, Object a32, Object a33, Object a34, Object a35, Object a36,
      Object a37, Object a38, Object a39, Object a40, Object a41, Object a42, Object a43, Object a44, Object a45,
      Object a46, Object a47, Object a48, Object a49, Object a50, Object a51, Object a52, Object a53, Object a54,
      Object a55, Object a56, Object a57, Object a58, Object a59, Object a60, Object a61, Object a62, Object a63,
      Object a64, Object a65, Object a66, Object a67, Object a68, Object a69, Object a70, Object a71, Object a72,
      Object a73, Object a74, Object a75, Object a76, Object a77, Object a78, Object a79, Object a80, Object a81,
      Object a82, Object a83, Object a84, Object a85, Object a86, Object a87, Object a88, Object a89, Object a90,
      Object a91, Object a92, Object a93, Object a94, Object a95, Object a96, Object a97, Object a98, Object a99,
      Object a100, Object a101, Object a102, Object a103, Object a104, Object a105, Object a106, Object a107,
      Object a108, Object a109, Object a110, Object a111, Object a112, Object a113, Object a114, Object a115,
      Object a116, Object a117, Object a118, Object a119, Object a120, Object a121, Object a122, Object a123,
      Object a124, Object a125, Object a126, Object a127, Object a128, Object a129, Object a130, Object a131,
      Object a132, Object a133, Object a134, Object a135, Object a136, Object a137, Object a138, Object a139,
      Object a140, Object a141, Object a142, Object a143, Object a144, Object a145, Object a146, Object a147,
      Object a148, Object a149, Object a150, Object a151, Object a152, Object a153, Object a154, Object a155,
      Object a156, Object a157, Object a158, Object a159, Object a160, Object a161, Object a162, Object a163,
      Object a164, Object a165, Object a166, Object a167, Object a168, Object a169, Object a170, Object a171,
      Object a172, Object a173, Object a174, Object a175, Object a176, Object a177, Object a178, Object a179,
      Object a180, Object a181, Object a182, Object a183, Object a184, Object a185, Object a186, Object a187,
      Object a188, Object a189, Object a190, Object a191, Object a192, Object a193, Object a194, Object a195,
      Object a196, Object a197, Object a198, Object a199) {}

  /** Arguments are left in any part of a frame that is never written, and on s390x that is much of each. */
  static void collect() {
    System.gc();
    long kept = watched.stream().filter(reference -> !reference.refersTo(null)).count();
    System.out.println("some are gone: " + (kept < watched.size() * 9 / 10));
  }

  static void call(Method method, boolean natively) throws ReflectiveOperationException {
    Object[] arguments = new Object[method.getParameterCount()];
    for (int i = 0; i < arguments.length; i++) watched.add(new WeakReference<>(arguments[i] = new Object()));
    if (natively) {
      callNatively(method, arguments);
    } else {
      method.invoke(null, arguments);
    }
    Arrays.fill(arguments, null);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    System.loadLibrary("StaleArguments");
    Class<?>[] objects = new Class<?>[200];
    Arrays.fill(objects, Object.class);
    Method take = StaleArguments.class.getDeclaredMethod("take", objects);
    Method collect = StaleArguments.class.getDeclaredMethod("collect");
    // Twice each, because a first call also loads and links, which overwrites the stack.
    for (boolean natively : new boolean[] {false, false, true, true}) {
      watched.clear();
      call(take, natively);
      call(collect, natively);
    }
  }
}
