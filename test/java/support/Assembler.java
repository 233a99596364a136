package support;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/**
 * Writes a method that javac would not, as the body of {@link Code#run}. Its arguments are in locals {@link #X} and
 * {@link #Y}. A program that uses this needs --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED.
 */
public final class Assembler extends MethodVisitor {
  public static final int X = 1;
  public static final int Y = 2;

  public interface Code {
    long run(int x, int y);
  }

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  private final ClassWriter writer;

  /** Versions before 50 have no stack maps, and may use jsr and ret. */
  public Assembler(int version) {
    super(ASM8);
    int major = version & 0xffff;
    writer = new ClassWriter(major < V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
    writer.visit(version, ACC_PUBLIC | ACC_SUPER, "Assembled", null, "java/lang/Object",
        new String[] {"support/Assembler$Code"});
    mv = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    local(ALOAD, 0).visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    op(RETURN).visitMaxs(0, 0);
    mv = writer.visitMethod(ACC_PUBLIC, "run", "(II)J", null, null);
  }

  public Assembler op(int... opcodes) {
    for (int opcode : opcodes) visitInsn(opcode);
    return this;
  }

  public Assembler local(int opcode, int index) {
    visitVarInsn(opcode, index);
    return this;
  }

  public Assembler increment(int index, int amount) {
    visitIincInsn(index, amount);
    return this;
  }

  public Assembler push(Object constant) {
    visitLdcInsn(constant);
    return this;
  }

  public Assembler jump(int opcode, Label target) {
    visitJumpInsn(opcode, target);
    return this;
  }

  public Assembler at(Label label) {
    visitLabel(label);
    return this;
  }

  /** Pops a long, and makes the long in the given local depend on it and on what came before. */
  public Assembler mixInto(int index) {
    return local(LLOAD, index).push(1000003L).op(LMUL, LADD).local(LSTORE, index);
  }

  public ClassWriter owner() {
    return writer;
  }

  public Code load() throws ReflectiveOperationException {
    visitMaxs(0, 0);
    return (Code) new Loader().define(writer.toByteArray()).getConstructor().newInstance();
  }

  /** Traces the method: long enough with small positive arguments to be compiled for those, and then with others. */
  public void trace(String section) throws ReflectiveOperationException {
    Code code = load();
    for (int i = 0; i < 900; i++) {
      try {
        Trace.add(i < 400 ? code.run(1 + i % 5, 1 + i % 7) : code.run(i % 23 - 11, i % 19 - 9));
      } catch (RuntimeException e) {
        Trace.add(e);
      }
    }
    Trace.print(section);
  }
}
