package thresher.snippets;

import java.util.function.Supplier;

/** What the VM does for this package. Only Thresher binds these methods, and only with snippets enabled. */
final class Vm {
  private Vm() {}

  /** Runs a native method, and explains if it is not there. */
  static <T> T call(Supplier<T> method) {
    try {
      return method.get();
    } catch (UnsatisfiedLinkError absent) {
      String vm = System.getProperty("java.vm.name");
      throw new UnsupportedOperationException(vm.contains("Thresher")
          ? "code snippets are as unsafe as JNI, so they need -XX:+EnableCodeSnippets"
          : "code snippets need the Thresher VM with -XX:+EnableCodeSnippets, and this is " + vm);
    }
  }

  /** Separated by spaces. */
  static native String features();

  static native int arrayBaseOffset();

  /** Compiles a snippet, and makes it the body of the one method of {@code holder}. */
  static native void define(Class<?> holder, int form, byte[] code, int effects, String clobbers);
}
