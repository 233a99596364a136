import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/** The code of one loader's class does not keep another loader that only its profile has led it to. */
public class DroppedReceivers {
  public static class Host implements ToIntFunction<IntSupplier> {
    @Override
    public int applyAsInt(IntSupplier plugin) {
      return plugin.getAsInt();
    }
  }

  public static class Plugin implements IntSupplier {
    @Override
    public int getAsInt() {
      return 1;
    }
  }

  static final class Loader extends ClassLoader {
    Object make(String name) throws IOException, ReflectiveOperationException {
      try (InputStream in = DroppedReceivers.class.getResourceAsStream("DroppedReceivers$" + name + ".class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
      }
    }
  }

  static ToIntFunction<IntSupplier> host;

  static WeakReference<Loader> useAndDrop() throws IOException, ReflectiveOperationException {
    Loader loader = new Loader();
    IntSupplier plugin = (IntSupplier) loader.make("Plugin");
    for (int i = 0; i < 1000; i++) host.applyAsInt(plugin);
    return new WeakReference<>(loader);
  }

  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws Exception {
    host = (ToIntFunction<IntSupplier>) new Loader().make("Host");
    WeakReference<Loader> dropped = useAndDrop();
    // A compilation that is under way may hold it for a while.
    for (int i = 0; i < 200 && !dropped.refersTo(null); i++, Thread.sleep(10)) System.gc();
    System.out.println(dropped.refersTo(null) + " " + host.applyAsInt(() -> 2));
  }
}
