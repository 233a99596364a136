// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Classes that javac would refuse: what loading, resolution and selection make of them. */
public class LinkageErrors implements Opcodes {
    static final String OBJECT = "java/lang/Object";
    static final String GIVES_STRING = "()Ljava/lang/String;";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    static class Loader extends ClassLoader {
        final Map<String, ClassWriter> pending = new HashMap<>();

        Loader(ClassLoader parent) {
            super(parent);
        }

        ClassWriter add(int access, String name, String superName, String... interfaces) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V11, access, name, null, superName, interfaces);
            if ((access & ACC_INTERFACE) == 0) {
                method(writer, ACC_PUBLIC, "<init>", "()V", code -> {
                    code.visitVarInsn(ALOAD, 0);
                    code.visitMethodInsn(INVOKESPECIAL, superName, "<init>", "()V", false);
                    code.visitInsn(RETURN);
                });
            }
            pending.put(name.replace('/', '.'), writer);
            return writer;
        }

        Class<?> define(String name) {
            byte[] bytes = pending.get(name).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!pending.containsKey(name)) throw new ClassNotFoundException(name);
            return define(name);
        }

        /** Runs the code twice, since the second outcome is a remembered one. */
        void run(String label, String name, Consumer<MethodVisitor> body) {
            method(add(ACC_PUBLIC, name, OBJECT), ACC_PUBLIC | ACC_STATIC, "run", GIVES_STRING,
                    body.andThen(code -> code.visitInsn(ARETURN)));
            for (int i = 0; i < 2; i++) {
                report(label, () -> loadClass(name.replace('/', '.')).getMethod("run").invoke(null));
            }
        }
    }

    interface Attempt {
        Object run() throws Exception;
    }

    static void report(String label, Attempt attempt) {
        try {
            System.out.println(label + ": " + attempt.run());
        } catch (Throwable thrown) {
            Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            String words = label.endsWith("in words") ? " " + cause.getMessage().replaceAll("@\\w+", "@") : "";
            System.out.println(label + ": " + cause.getClass().getName() + words);
        }
    }

    static void method(ClassWriter writer, int access, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, name, descriptor, null, null);
        body.accept(code);
        code.visitMaxs(0, 0);
    }

    static void says(ClassWriter writer, int access, String text) {
        method(writer, access, "m", GIVES_STRING, code -> {
            code.visitLdcInsn(text);
            code.visitInsn(ARETURN);
        });
    }

    static Consumer<MethodVisitor> callOn(String receiver, int opcode, String owner) {
        return code -> {
            code.visitTypeInsn(NEW, receiver);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, receiver, "<init>", "()V", false);
            code.visitMethodInsn(opcode, owner, "m", GIVES_STRING, opcode == INVOKEINTERFACE);
        };
    }

    static void overriding() {
        Loader loader = new Loader(null);
        says(loader.add(ACC_PUBLIC, "p/A", OBJECT), 0, "A");
        says(loader.add(ACC_PUBLIC, "q/Beside", "p/A"), ACC_PUBLIC, "Beside");
        says(loader.add(ACC_PUBLIC, "p/Both", "q/Beside"), ACC_PUBLIC, "Both");
        says(loader.add(ACC_PUBLIC, "r/Through", "p/Both"), ACC_PUBLIC, "Through");
        loader.run("other package", "p/T1", callOn("q/Beside", INVOKEVIRTUAL, "p/A"));
        loader.run("same package again", "p/T2", callOn("p/Both", INVOKEVIRTUAL, "p/A"));
        loader.run("transitively", "p/T3", callOn("r/Through", INVOKEVIRTUAL, "p/A"));
        loader.run("inaccessible", "q/T4", callOn("p/A", INVOKEVIRTUAL, "p/A"));
    }

    static void interfaces() {
        Loader loader = new Loader(null);
        says(loader.add(INTERFACE, "I", OBJECT), ACC_PUBLIC, "I");
        says(loader.add(INTERFACE, "J", OBJECT), ACC_PUBLIC, "J");
        says(loader.add(INTERFACE, "K", OBJECT, "I"), ACC_PUBLIC, "K");
        loader.add(INTERFACE, "Bare", OBJECT, "I")
                .visitMethod(ACC_PUBLIC | ACC_ABSTRACT, "m", GIVES_STRING, null, null);
        loader.add(ACC_PUBLIC, "Specific", OBJECT, "K", "I");
        loader.add(ACC_PUBLIC, "Conflict", OBJECT, "I", "J");
        loader.add(ACC_PUBLIC, "Reabstracted", OBJECT, "Bare");
        says(loader.add(ACC_PUBLIC, "Shy", OBJECT, "I"), 0, "Shy");
        loader.run("most specific", "T1", callOn("Specific", INVOKEINTERFACE, "I"));
        loader.run("through the class", "T2", callOn("Specific", INVOKEVIRTUAL, "Specific"));
        loader.run("conflict", "T3", callOn("Conflict", INVOKEVIRTUAL, "Conflict"));
        loader.run("abstract again", "T4", callOn("Reabstracted", INVOKEINTERFACE, "I"));
        loader.run("not public", "T5", callOn("Shy", INVOKEINTERFACE, "I"));
        loader.run("not implemented", "T6", callOn("Specific", INVOKEINTERFACE, "J"));
        loader.run("no such method", "T7", callOn(OBJECT, INVOKEVIRTUAL, OBJECT));
        loader.run("no such class", "T8", callOn("Missing", INVOKEVIRTUAL, "Missing"));
        loader.run("not static", "T9", code -> code.visitMethodInsn(INVOKESTATIC, "Shy", "m", GIVES_STRING, false));
    }

    static void notPublic() {
        Loader loader = new Loader(null);
        says(loader.add(INTERFACE, "I", OBJECT), ACC_PUBLIC, "I");
        loader.add(ACC_PUBLIC | ACC_ABSTRACT, "A", OBJECT, "I");
        says(loader.add(ACC_PUBLIC, "B", "A"), ACC_PROTECTED, "B");
        loader.run("protected, through a class", "T1", callOn("B", INVOKEVIRTUAL, "A"));
        loader.run("protected, through the interface", "T2", callOn("B", INVOKEINTERFACE, "I"));

        loader.add(ACC_PUBLIC, "q/Sheep", OBJECT, "p/Cloner", "java/lang/Cloneable");
        method(loader.add(INTERFACE, "p/Cloner", OBJECT), ACC_PUBLIC | ACC_STATIC, "copy", "(Lq/Sheep;)V", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKEVIRTUAL, "q/Sheep", "clone", "()Ljava/lang/Object;", false);
            code.visitInsn(RETURN);
        });
        report("an interface clones its implementor", () -> {
            Class<?> sheep = loader.loadClass("q.Sheep");
            Object dolly = sheep.getConstructor().newInstance();
            return loader.loadClass("p.Cloner").getMethod("copy", sheep).invoke(null, dolly);
        });
    }

    /** The method that invokespecial selects does not override the one that it resolves, and has another Token. */
    static void specialConstraint() {
        String takes = "(LToken;)Ljava/lang/String;";
        Consumer<MethodVisitor> body = code -> {
            code.visitLdcInsn("taken");
            code.visitInsn(ARETURN);
        };
        Loader top = new Loader(null);
        Loader middle = new Loader(top);
        Loader bottom = new Loader(middle);
        method(top.add(ACC_PUBLIC, "A", OBJECT), ACC_PUBLIC, "take", takes, body);
        method(middle.add(ACC_PUBLIC, "B", "A"), ACC_PRIVATE, "take", takes, body);
        method(bottom.add(ACC_PUBLIC, "C", "B"), ACC_PUBLIC, "m", GIVES_STRING, code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(ACONST_NULL);
            code.visitMethodInsn(INVOKESPECIAL, "A", "take", takes, false);
            code.visitInsn(ARETURN);
        });
        for (Loader each : new Loader[] {middle, bottom}) {
            each.add(ACC_PUBLIC, "Token", OBJECT);
            each.define("Token");
        }
        bottom.run("selected in another loader", "T", callOn("C", INVOKEVIRTUAL, "C"));
    }

    /** A class's name may hold a parenthesis, and after it what looks like another descriptor. */
    static void parenthesis() {
        String name = "a)Ljava/lang/String";
        Loader loader = new Loader(null);
        loader.add(ACC_PUBLIC, name, OBJECT);
        ClassWriter user = loader.add(ACC_PUBLIC, "User", OBJECT, "java/util/function/BooleanSupplier");
        method(user, ACC_STATIC, "make", "()L" + name + ";", code -> {
            for (int i = 0; i < 700; i++) code.visitInsn(NOP);
            code.visitTypeInsn(NEW, name);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
            code.visitInsn(ARETURN);
        });
        method(user, ACC_PUBLIC, "getAsBoolean", "()Z", code -> {
            code.visitMethodInsn(INVOKESTATIC, "User", "make", "()L" + name + ";", false);
            code.visitTypeInsn(INSTANCEOF, "java/lang/String");
            code.visitInsn(IRETURN);
        });
        report("taken for a string", () -> {
            var isString = (BooleanSupplier) loader.loadClass("User").getConstructor().newInstance();
            boolean ever = false;
            for (int i = 0; i < 3000; i++) ever |= isString.getAsBoolean();
            return ever;
        });
    }

    static void definition() {
        Loader loader = new Loader(null);
        loader.add(ACC_PUBLIC, "Hen", "Egg");
        loader.add(ACC_PUBLIC, "Egg", "Hen");
        loader.add(ACC_PUBLIC, "OfFinal", "java/lang/String");
        loader.add(ACC_PUBLIC, "OfInterface", "java/lang/Runnable");
        loader.add(ACC_PUBLIC, "OfSealed", OBJECT, "java/lang/constant/ConstantDesc");
        loader.add(ACC_PUBLIC, "OfUnexported", OBJECT, "jdk/internal/access/JavaLangAccess");
        says(loader.add(ACC_PUBLIC, "Firm", OBJECT), ACC_PUBLIC | ACC_FINAL, "Firm");
        says(loader.add(ACC_PUBLIC, "Defiant", "Firm"), ACC_PUBLIC, "Defiant");
        method(loader.add(INTERFACE, "Notifier", OBJECT), ACC_PUBLIC, "notify", "()V", code -> code.visitInsn(RETURN));
        for (String name : "Hen OfFinal OfInterface OfSealed OfUnexported Defiant Firm Notifier".split(" ")) {
            report("define " + name, () -> loader.define(name));
        }
    }

    static void constraints() {
        String takes = "(LToken;)Ljava/lang/String;";
        Loader parent = new Loader(null);
        Loader child = new Loader(parent);
        parent.add(ACC_PUBLIC, "Token", OBJECT);
        child.add(ACC_PUBLIC, "Token", OBJECT);
        method(parent.add(ACC_PUBLIC, "Taker", OBJECT), ACC_PUBLIC | ACC_STATIC, "take", takes, code -> {
            code.visitLdcInsn("taken");
            code.visitInsn(ARETURN);
        });
        child.run("constrained", "Giver", code -> {
            code.visitInsn(ACONST_NULL);
            code.visitMethodInsn(INVOKESTATIC, "Taker", "take", takes, false);
        });
        report("the first Token", () -> child.define("Token"));
        report("the second Token", () -> parent.define("Token"));
    }

    static void overridingConstraint() {
        String takes = "(LToken;)V";
        Loader parent = new Loader(null);
        Loader child = new Loader(parent);
        for (Loader loader : new Loader[] {parent, child}) {
            loader.add(ACC_PUBLIC, "Token", OBJECT);
        }
        child.define("Token");
        parent.define("Token");
        method(parent.add(INTERFACE, "I", OBJECT), ACC_PUBLIC, "take", takes, code -> code.visitInsn(RETURN));
        parent.add(ACC_PUBLIC, "Base", OBJECT, "I");
        method(child.add(ACC_PUBLIC, "Sub", "Base"), ACC_PUBLIC, "take", takes, code -> code.visitInsn(RETURN));
        report("overriding a default, in words", () -> Class.forName("Sub", true, child));
    }

    static void conflictAcrossLoaders() {
        String gives = "()LToken;";
        Loader parent = new Loader(null);
        Loader child = new Loader(parent);
        for (Loader loader : new Loader[] {child, parent}) {
            loader.add(ACC_PUBLIC, "Token", OBJECT);
            loader.define("Token");
            method(loader.add(INTERFACE, loader == child ? "Near" : "Far", OBJECT), ACC_PUBLIC, "give", gives, code -> {
                code.visitInsn(ACONST_NULL);
                code.visitInsn(ARETURN);
            });
        }
        child.add(ACC_PUBLIC, "Torn", OBJECT, "Near", "Far");
        child.run("conflict across loaders", "Asker", code -> {
            code.visitTypeInsn(NEW, "Torn");
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, "Torn", "<init>", "()V", false);
            code.visitMethodInsn(INVOKEVIRTUAL, "Torn", "give", gives, false);
            code.visitInsn(ACONST_NULL);
        });
    }

    static void messages() {
        Loader loader = new Loader(null);
        says(loader.add(ACC_PUBLIC, "A", OBJECT), ACC_PUBLIC, "A");
        loader.add(ACC_PUBLIC | ACC_ABSTRACT, "B", "A")
                .visitMethod(ACC_PUBLIC | ACC_ABSTRACT, "m", GIVES_STRING, null, null);
        loader.add(ACC_PUBLIC, "C", "B");
        loader.run("abstract in words", "T1", callOn("C", INVOKEVIRTUAL, "A"));
        for (String host : new String[] {"Missing", "A"}) {
            ClassWriter member = loader.add(ACC_PUBLIC, "In" + host, OBJECT);
            member.visitNestHost(host);
            says(member, ACC_PRIVATE, "secret");
            loader.run("nest in words", "To" + host, callOn("In" + host, INVOKEVIRTUAL, "In" + host));
        }
    }

    static class Fragile {
        static int value = Integer.parseInt("no number");
    }

    public static void main(String[] arguments) {
        overriding();
        interfaces();
        notPublic();
        specialConstraint();
        parenthesis();
        definition();
        constraints();
        overridingConstraint();
        conflictAcrossLoaders();
        messages();
        for (int i = 0; i < 2; i++) report("initialise", () -> Fragile.value);
        try {
            System.out.println(Fragile.value);
        } catch (NoClassDefFoundError error) {
            for (StackTraceElement frame : error.getCause().getStackTrace()) System.out.println(frame.getMethodName());
        }
    }
}
