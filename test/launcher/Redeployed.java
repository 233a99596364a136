import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;

/** A JNI library belongs to one loader at a time. It loads under a new one once the last is gone. */
public class Redeployed {
  /** Each loader defines its own copy. */
  public static class Application implements IntSupplier {
    static native int count();

    @Override
    public int getAsInt() {
      System.loadLibrary("Redeployed");
      for (int i = 0; i < 5000; i++) count();
      return count();
    }
  }

  static class Loader extends ClassLoader {
    IntSupplier deploy(byte[] bytes) throws ReflectiveOperationException {
      return (IntSupplier) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
    }
  }

  static WeakReference<Loader> run(byte[] bytes) throws InterruptedException, ReflectiveOperationException {
    // A cleaner's thread unloads the library, a moment after the collection that finds the loader dead.
    for (int attempt = 0; ; attempt++) {
      Loader loader = new Loader();
      try {
        System.out.println(loader.deploy(bytes).getAsInt());
        return new WeakReference<>(loader);
      } catch (UnsatisfiedLinkError e) {
        if (attempt == 1000) throw e;
        Thread.sleep(10);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException, IOException, ReflectiveOperationException {
    byte[] bytes;
    try (InputStream in = Redeployed.class.getResourceAsStream("Redeployed$Application.class")) {
      bytes = in.readAllBytes();
    }
    for (int round = 0; round < 20; round++) {
      WeakReference<Loader> loader = run(bytes);
      for (int collections = 0; !loader.refersTo(null); collections++) {
        if (collections == 10) throw new AssertionError("the loader stays in round " + round);
        System.gc();
        Thread.sleep(10);
      }
    }
  }
}
