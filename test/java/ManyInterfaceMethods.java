// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.function.LongSupplier;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** One class has more interfaces, and selects more of their methods, than its own slots and buckets hold. */
public class ManyInterfaceMethods {
  static final int INTERFACES = Integer.getInteger("interfaces", 80);
  static final int METHODS = Integer.getInteger("methods", 5);

  public static void main(String[] args) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    String[] names = new String[INTERFACES + 1];
    for (int i = 0; i < INTERFACES; i++) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      writer.visit(V11, ACC_INTERFACE | ACC_ABSTRACT, names[i] = "Face" + i, null, "java/lang/Object", null);
      for (int j = 0; j < METHODS; j++) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "m" + i + "_" + j, "(J)J", null, null);
        code.visitVarInsn(LLOAD, 1);
        code.visitLdcInsn(2L * (i * METHODS + j) + 3);
        code.visitInsn(LMUL);
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
      }
      lookup.defineClass(writer.toByteArray());
    }
    names[INTERFACES] = "java/util/function/LongSupplier";

    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V11, ACC_PUBLIC, "All", null, "java/lang/Object", names);
    MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
    code = writer.visitMethod(ACC_PUBLIC, "getAsLong", "()J", null, null);
    code.visitInsn(LCONST_1);
    for (int i = 0; i < INTERFACES * METHODS; i++) {
      code.visitVarInsn(ALOAD, 0);
      code.visitInsn(DUP_X2);
      code.visitInsn(POP);
      code.visitMethodInsn(INVOKEINTERFACE, names[i / METHODS], "m" + i / METHODS + "_" + i % METHODS, "(J)J", true);
    }
    code.visitInsn(LRETURN);
    code.visitMaxs(0, 0);
    LongSupplier all = (LongSupplier) lookup.defineClass(writer.toByteArray()).getConstructor().newInstance();
    System.out.println(all.getAsLong() + " " + all.getAsLong());
  }
}
