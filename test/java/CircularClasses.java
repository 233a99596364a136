// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Cycles of superclasses that span two loaders or two threads. */
public class CircularClasses {
    static class Loader extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        final Map<String, String> superclasses;
        Loader neighbour;
        Runnable beforeDefining = () -> { };

        Loader(Map<String, String> superclasses) {
            super(null);
            this.superclasses = superclasses;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!superclasses.containsKey(name)) return neighbour.loadClass(name);
            ClassWriter writer = new ClassWriter(0);
            writer.visit(Opcodes.V11, Opcodes.ACC_PUBLIC, name, null, superclasses.get(name), null);
            byte[] bytes = writer.toByteArray();
            beforeDefining.run();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static String load(Loader loader, String name) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, loader).toString();
        } catch (LinkageError error) {
            return error.getClass().getName();
        }
    }

    static void acrossLoaders() throws Exception {
        Loader hens = new Loader(Map.of("Hen", "Egg"));
        hens.neighbour = new Loader(Map.of("Egg", "Hen"));
        hens.neighbour.neighbour = hens;
        System.out.println("two loaders: " + load(hens, "Hen"));
    }

    /** Each thread holds the lock of its own class before either asks for a superclass. */
    static void acrossThreads(String aboveEgg) throws Exception {
        Loader loader = new Loader(Map.of("Hen", "Egg", "Egg", aboveEgg));
        Phaser meeting = new Phaser(2) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                return true;
            }
        };
        loader.beforeDefining = meeting::arriveAndAwaitAdvance;
        FutureTask<String> egg = new FutureTask<>(() -> load(loader, "Egg"));
        new Thread(egg).start();
        System.out.println("two threads: " + load(loader, "Hen") + ", " + egg.get());
    }

    public static void main(String[] arguments) throws Exception {
        acrossLoaders();
        acrossThreads("Hen");
        acrossThreads("java/lang/Object");
    }
}
