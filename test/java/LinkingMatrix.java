// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED -XX:SharkCompileOnly=LinkingMatrix*,*Level*
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;

/** All combinations of a few cases of overriding (JVMS 5.4.5), handle constants (5.4.3.5) and spelling (4.2, 4.3). */
public class LinkingMatrix {
  static final int[] ACCESSES = {ACC_PUBLIC, 0, ACC_PRIVATE};

  static final class Loader extends ClassLoader {
    final Map<String, byte[]> files = new HashMap<>();

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = files.get(name.replace('.', '/'));
      if (bytes == null) throw new ClassNotFoundException(name);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  static ClassWriter newClass(int version, String name, String parent) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, parent, null);
    addMethod(writer, ACC_PUBLIC, "<init>", "()V", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
    });
    return writer;
  }

  static void addMethod(ClassWriter writer, int access, String name, String type, Consumer<MethodVisitor> body) {
    MethodVisitor code = writer.visitMethod(access, name, type, null, null);
    body.accept(code);
    code.visitInsn(Type.getReturnType(type).getOpcode(IRETURN));
    code.visitMaxs(0, 0);
  }

  static String levelName(int packages, int level) {
    return ((packages >> level & 1) == 0 ? "p" : "q") + "/Level" + level;
  }

  // Each of three classes declares m, and calls its own on an instance of the last.
  static String overriding(int version, int packages, int accesses) throws ReflectiveOperationException {
    Loader loader = new Loader();
    for (int level = 0; level < 3; level++, accesses /= ACCESSES.length) {
      String name = levelName(packages, level);
      int number = level;
      ClassWriter writer = newClass(version, name, level == 0 ? "java/lang/Object" : levelName(packages, level - 1));
      addMethod(writer, ACCESSES[accesses % ACCESSES.length], "m", "()I", code -> code.visitInsn(ICONST_0 + number));
      addMethod(writer, ACC_PUBLIC, "call" + level, "()I", code -> {
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKEVIRTUAL, name, "m", "()I", false);
      });
      loader.files.put(name, writer.toByteArray());
    }
    Class<?> last = loader.loadClass(levelName(packages, 2).replace('/', '.'));
    Object instance = last.getConstructor().newInstance();
    StringBuilder selected = new StringBuilder();
    for (int level = 0; level < 3; level++) selected.append(last.getMethod("call" + level).invoke(instance));
    return selected.toString();
  }

  // What loading and running a class with this code gives.
  static String outcome(int version, Consumer<MethodVisitor> body) {
    Loader loader = new Loader();
    ClassWriter owner = newClass(V11, "q/Owner", "java/lang/Object");
    for (int access : new int[] {ACC_PUBLIC, ACC_PRIVATE, ACC_PUBLIC | ACC_STATIC, ACC_PUBLIC | ACC_FINAL}) {
      owner.visitField(access, "m" + access, "I", null, null);
      addMethod(owner, access, "m" + access, "()V", code -> {});
    }
    loader.files.put("q/Owner", owner.toByteArray());
    ClassWriter user = newClass(version, "p/User", "java/lang/Object");
    addMethod(user, ACC_PUBLIC | ACC_STATIC, "run", "()V", body);
    loader.files.put("p/User", user.toByteArray());
    try {
      loader.loadClass("p.User").getMethod("run").invoke(null);
      return "ok";
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable error = e instanceof InvocationTargetException ? e.getCause() : e;
      return error.getClass().getSimpleName().replaceAll("[a-z]", "");
    }
  }

  static void handleConstants() {
    for (String owner : new String[] {"q/Owner", "q/Absent", "java/lang/Runnable", "java/util/ArrayList$Itr", "[I"}) {
      for (String name : new String[] {"m1", "m2", "m9", "m17", "run", "hashCode", "clone", "absent"}) {
        StringBuilder line = new StringBuilder(owner + " " + name);
        for (int kind = H_GETFIELD; kind <= H_INVOKEINTERFACE; kind++) {
          String type = name.equals("hashCode") ? "()I" : name.equals("clone") ? "()Ljava/lang/Object;" : "()V";
          Handle handle = new Handle(kind, owner, kind == H_NEWINVOKESPECIAL ? "<init>" : name,
              kind <= H_PUTSTATIC ? "I" : type, kind == H_INVOKEINTERFACE);
          line.append(' ').append(outcome(V11, code -> code.visitLdcInsn(handle)));
        }
        System.out.println(line);
      }
    }
  }

  // The constants are never resolved.
  static void spell(int version, String name, String type) {
    Handle bootstrap = new Handle(H_INVOKESTATIC, "q/Owner", "m9", "()V", false);
    StringBuilder line = new StringBuilder(version + " '" + name + "' '" + type + "'");
    for (int kind = 0; kind < (version >= V11 ? 7 : 4); kind++) {
      ClassWriter writer = newClass(version, "Spelt", "java/lang/Object");
      switch (kind) {
        case 0 -> writer.newField("q/Owner", name, type);
        case 1 -> writer.newMethod("q/Owner", name, type, false);
        case 2 -> writer.newMethod("q/Owner", name, type, true);
        case 3 -> writer.newClass(type.equals("I") ? name : type);
        case 4 -> writer.newMethodType(type);
        case 5 -> writer.newConst(new ConstantDynamic(name, type, bootstrap));
        default -> writer.newInvokeDynamic(name, type, bootstrap);
      }
      Loader loader = new Loader();
      loader.files.put("Spelt", writer.toByteArray());
      try {
        line.append(loader.loadClass("Spelt") != null ? " ok" : "");
      } catch (ClassNotFoundException | ClassFormatError e) {
        line.append(" no");
      }
    }
    System.out.println(line);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    for (int version : new int[] {V1_6, V1_7}) {
      for (int packages = 0; packages < 8; packages += 2) {
        StringBuilder line = new StringBuilder(version + " " + packages);
        for (int accesses = 0; accesses < 27; accesses++) {
          line.append(' ').append(overriding(version, packages, accesses));
        }
        System.out.println(line);
      }
    }
    handleConstants();
    for (int version : new int[] {V1_4, V11}) {
      for (String name : "a,,a.b,a;,a[,a/b,/a,a/,a//b,<a>,a<,<init>,<clinit>,1a,a-b".split(",")) {
        // Later releases of HotSpot draw the line elsewhere for these.
        if (Runtime.version().feature() > 17 && name.matches("a/|<.*init>")) continue;
        for (String type : new String[] {"I", "()V", "()I", "(I)V"}) spell(version, name, type);
      }
      for (String type : (",V,[V,[,L,L;,La,La;I,La.b;,La/;,L/a;,La//b;,L[a;,La<b>;,L1a;,La-b;,[L;,[La.b;,[La/;,Q,"
          + "II,(,(),()VV,(V)V,()[V,([)V,(L;)V,(La.b;)V,(La/;)V,()La,(I," + "[".repeat(255) + "I,"
          + "[".repeat(256) + "I,(" + "J".repeat(128) + ")V").split(",")) {
        spell(version, "a", type);
      }
    }
  }
}
