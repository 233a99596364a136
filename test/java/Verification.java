// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import jdk.internal.org.objectweb.asm.ClassWriter;

/** Hand-assembled classes meet the verifier that their version calls for. */
public class Verification {
    static final int ACONST_NULL = 1, ICONST_0 = 3, ICONST_5 = 8, ILOAD_0 = 26, ALOAD_0 = 42, ISTORE_0 = 59,
            ASTORE_1 = 76, POP = 87, IINC = 132, IFEQ = 153, JSR = 168, RET = 169, IRETURN = 172, ARETURN = 176,
            RETURN = 177, INVOKEVIRTUAL = 182;
    static final int CLONE = 11;  // the constant for Object.clone

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("java.")) System.out.println("  loads " + name);
            return super.loadClass(name, resolve);
        }
    }

    interface Face {}
    static class Base {}
    static class Derived extends Base {}

    /** The class Sample, with one static method m and no stack map. */
    static byte[] assemble(int major, String descriptor, int... code) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        shorts(out, major == 45 ? 3 : 0, major, 12);
        String[] texts = {"Sample", "java/lang/Object", "m", descriptor, "Code", "clone", "()Ljava/lang/Object;"};
        for (String text : texts) {
            out.write(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2, 12, 0, 6, 0, 7, 10, 0, 9, 0, 10});
        shorts(out, 0x21, 8, 9, 0, 0, 1);
        shorts(out, 0x9, 3, 4, 1, 5, 0, 12 + code.length, 2, 2, 0, code.length);
        for (int b : code) out.write(b);
        shorts(out, 0, 0, 0);
        return bytes.toByteArray();
    }

    /** The limit of 255 arguments binds declarations only: a call with more passes the verifier. */
    static byte[] overlongCall() {
        var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(61, 0x21, "Sample", null, "java/lang/Object", null);
        var method = writer.visitMethod(0x9, "m", "()V", null, null);
        method.visitInsn(ACONST_NULL);
        for (int i = 0; i < 300; i++) method.visitInsn(ICONST_0);
        method.visitMethodInsn(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke", "(" + "I".repeat(300) + ")V",
                false);
        method.visitInsn(RETURN);
        method.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static void shorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) out.writeShort(value);
    }

    interface Definition { Class<?> define() throws Exception; }

    static void run(String title, Definition definition) throws Exception {
        System.out.println(title);
        try {
            Class<?> type = definition.define();
            type.getFields();
            System.out.println("  verified");
            System.out.println("  gives " + type.getMethod("m").invoke(null));
        } catch (NoSuchMethodException takesArguments) {
            // Being verified was all that it had to do.
        } catch (InvocationTargetException e) {
            System.out.println("  throws " + e.getCause().getClass().getName());
        } catch (LinkageError e) {
            System.out.println("  " + e.toString().lines().findFirst().get());
        }
    }

    static void check(String title, int major, String descriptor, int... code) throws Exception {
        run(title + ", version " + major, () -> new Loader().define(assemble(major, descriptor, code)));
    }

    public static void main(String[] arguments) throws Exception {
        for (int major : new int[] {45, 49, 50, 51, 61}) {
            check("straight code", major, "()I", ICONST_5, IRETURN);
            check("branch without a map", major, "()I", ICONST_0, IFEQ, 0, 5, ICONST_0, IRETURN, ICONST_5, IRETURN);
            check("subroutine", major, "()I",
                    ICONST_5, ISTORE_0, JSR, 0, 8, JSR, 0, 5, ILOAD_0, IRETURN, ASTORE_1, IINC, 0, 10, RET, 1);
            check("underflow", major, "()I", POP, ICONST_5, IRETURN);
            check("underflow after a branch", major, "()I", ICONST_0, IFEQ, 0, 3, IRETURN);
            check("int for a reference", major, "()Ljava/lang/Object;", ICONST_5, ARETURN);
            check("another's clone", major, "(Ljava/lang/String;)Ljava/lang/Object;",
                    ALOAD_0, INVOKEVIRTUAL, 0, CLONE, ARETURN);
            check("an array's clone", major, "([I)Ljava/lang/Object;", ALOAD_0, INVOKEVIRTUAL, 0, CLONE, ARETURN);
            check("upcast", major, "(LVerification$Derived;)LVerification$Base;", ALOAD_0, ARETURN);
            check("downcast", major, "(LVerification$Base;)LVerification$Derived;", ALOAD_0, ARETURN);
            check("to an interface", major, "(LMissing;)LVerification$Face;", ALOAD_0, ARETURN);
            check("to a missing class", major, "(LVerification$Base;)LMissing;", ALOAD_0, ARETURN);
        }
        run("300 arguments", () -> new Loader().define(overlongCall()));
        check("from the future", 62, "()I", ICONST_5, IRETURN);

        // In a hidden class's descriptors, the name that its file bears means some other class.
        byte[] namesItself = assemble(61, "(LSample;)Ljava/lang/Comparable;", ALOAD_0, ARETURN);
        byte[] notANumber = assemble(61, "(LSample;)Ljava/lang/Number;", ALOAD_0, ARETURN);
        byte[] old = assemble(49, "()I", ICONST_5, IRETURN);
        for (byte[] bytes : new byte[][] {namesItself, notANumber, old}) {
            run("hidden", () -> {
                Class<?> type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
                return bytes == old ? type : Base.class;
            });
        }
    }
}
