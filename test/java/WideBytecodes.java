// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Assembler.X;
import static support.Assembler.Y;

import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Assembler;

/** Operands at their limits: many locals, a deep stack, long jumps, many constants, and values to narrow. */
public class WideBytecodes {
  static Assembler locals(int base) {
    Assembler code = new Assembler(V17);
    code.local(ILOAD, X).local(ISTORE, base).increment(base, -32768).increment(base, 32767).increment(base, 200);
    code.local(ILOAD, Y).op(I2L).local(LSTORE, base + 1).local(ILOAD, X).op(I2F).local(FSTORE, base + 3);
    code.local(ILOAD, Y).op(I2D).local(DSTORE, base + 4).local(ILOAD, X).visitIntInsn(NEWARRAY, T_LONG);
    code.local(ASTORE, base + 6).local(ILOAD, base).local(ALOAD, base + 6).op(ARRAYLENGTH, IMUL, I2L).mixInto(base + 1);
    return code.local(FLOAD, base + 3).op(F2D).local(DLOAD, base + 4).op(DMUL, D2L).local(LLOAD, base + 1)
        .op(LADD, LRETURN);
  }

  static Assembler deepStack() {
    Assembler code = new Assembler(V17);
    for (int i = 0; i < 300; i++) code.local(ILOAD, X).push(i).op(IXOR);
    code.local(ILOAD, Y).op(IDIV);
    for (int i = 1; i < 300; i++) code.op(ISUB);
    return code.op(I2L, LRETURN);
  }

  /** Both jumps span more than 32767 bytes, so they become goto_w. */
  static Assembler longJumps() {
    Label top = new Label();
    Label far = new Label();
    Assembler code = new Assembler(V17).at(top).increment(Y, 3).local(ILOAD, X).push(-11).jump(IF_ICMPNE, far);
    for (int i = 0; i < 33000; i++) code.op(NOP);
    return code.at(far).increment(X, -2).local(ILOAD, X).jump(IFGT, top).local(ILOAD, Y).op(I2L, LRETURN);
  }

  static Assembler manyConstants() {
    Assembler code = new Assembler(V17).local(ILOAD, X);
    for (int i = 0; i < 300; i++) code.push(100000 + i * i).op(i % 2 == 0 ? IADD : IXOR);
    code.push(2.5f).op(F2I, IMUL).push("past the first 256");
    code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "length", "()I", false);
    return code.op(IADD, I2L, LRETURN);
  }

  /** An int that is returned, or stored in a field or an array, is cut to the declared type. */
  static Assembler narrowing(String type, int arrayType, int store, int load) {
    Assembler code = new Assembler(V17).op(LCONST_0).local(LSTORE, 3);
    code.owner().visitField(ACC_STATIC, "shared", type, null, null);
    code.owner().visitField(0, "own", type, null, null);
    MethodVisitor cut = code.owner().visitMethod(ACC_STATIC, "cut", "(I)" + type, null, null);
    cut.visitVarInsn(ILOAD, 0);
    cut.visitInsn(IRETURN);
    cut.visitMaxs(0, 0);

    code.local(ILOAD, X).push(0x01234567).op(IMUL).local(ISTORE, X);
    code.local(ILOAD, X).visitMethodInsn(INVOKESTATIC, "Assembled", "cut", "(I)" + type, false);
    code.op(I2L).mixInto(3).local(ILOAD, X).visitFieldInsn(PUTSTATIC, "Assembled", "shared", type);
    code.visitFieldInsn(GETSTATIC, "Assembled", "shared", type);
    code.op(I2L).mixInto(3).local(ALOAD, 0).op(DUP).local(ILOAD, X).visitFieldInsn(PUTFIELD, "Assembled", "own", type);
    code.visitFieldInsn(GETFIELD, "Assembled", "own", type);
    code.op(I2L).mixInto(3).op(ICONST_1).visitIntInsn(NEWARRAY, arrayType);
    return code.op(ICONST_0, DUP2).local(ILOAD, X).op(store, load, I2L).mixInto(3).local(LLOAD, 3).op(LRETURN);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    locals(252).trace("locals around 256");
    locals(5000).trace("locals past 5000");
    deepStack().trace("deep stack");
    longJumps().trace("goto_w");
    manyConstants().trace("ldc_w");
    narrowing("Z", T_BOOLEAN, BASTORE, BALOAD).trace("boolean");
    narrowing("B", T_BYTE, BASTORE, BALOAD).trace("byte");
    narrowing("C", T_CHAR, CASTORE, CALOAD).trace("char");
    narrowing("S", T_SHORT, SASTORE, SALOAD).trace("short");
  }
}
