// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Assembler.X;
import static support.Assembler.Y;

import jdk.internal.org.objectweb.asm.Label;
import support.Assembler;

/** jsr and ret, as compilers before Java 6 wrote `finally`. */
public class Subroutines {
  /** A local that the subroutine leaves alone has a different type at each call. */
  static Assembler shared(int link) {
    Label routine = new Label();
    Assembler code = new Assembler(V1_4);
    code.local(ILOAD, Y).op(I2F).local(FSTORE, 3).jump(JSR, routine).local(FLOAD, 3).op(F2I).local(ISTORE, 3);
    code.jump(JSR, routine).local(ILOAD, 3).local(ILOAD, X).op(IADD, I2L, LRETURN);
    return code.at(routine).local(ASTORE, link).local(ILOAD, X).push(31).op(IMUL).local(ISTORE, X).local(RET, link);
  }

  /** The inner subroutine sometimes jumps back into the outer one, without returning. */
  static Assembler nested() {
    Label outer = new Label();
    Label inner = new Label();
    Label skip = new Label();
    Assembler code = new Assembler(V1_1).jump(JSR, outer).increment(Y, 1).jump(JSR, outer);
    code.local(ILOAD, Y).op(I2L, LRETURN);
    code.at(outer).local(ASTORE, 3).jump(JSR, inner).increment(Y, 10).jump(JSR, inner).increment(Y, 100);
    code.at(skip).local(RET, 3);
    code.at(inner).local(ASTORE, 4).local(ILOAD, Y).op(DUP, IADD).local(ISTORE, Y).local(ILOAD, X).jump(IFLT, skip);
    return code.local(RET, 4);
  }

  static Assembler tryFinally() {
    Label start = new Label();
    Label end = new Label();
    Label handler = new Label();
    Label routine = new Label();
    Label override = new Label();
    Assembler code = new Assembler(V1_4);
    code.visitTryCatchBlock(start, end, handler, null);
    code.at(start).push(1000).local(ILOAD, X).op(IDIV).local(ISTORE, 3).at(end).jump(JSR, routine);
    code.local(ILOAD, 3).local(ILOAD, Y).op(IADD, I2L, LRETURN);
    code.at(handler).local(ASTORE, 3).jump(JSR, routine).local(ALOAD, 3).op(ATHROW);
    code.at(routine).local(ASTORE, 4).local(ILOAD, Y).jump(IFLT, override).increment(Y, 7).local(RET, 4);
    return code.at(override).push(-1L).op(LRETURN);
  }

  /** The loop is hot while a return address is live, and a value waits on the stack under the call. */
  static Assembler loopInside() {
    Label routine = new Label();
    Label loop = new Label();
    Assembler code = new Assembler(V1_5).local(ILOAD, X).jump(JSR, routine).local(ILOAD, Y).op(IMUL).jump(JSR, routine);
    code.local(ILOAD, Y).op(IADD, I2L, LRETURN);
    code.at(routine).local(ASTORE, 3).push(200).local(ISTORE, 4).at(loop).local(ILOAD, Y).local(ILOAD, 4).op(IADD);
    return code.local(ISTORE, Y).increment(4, -1).local(ILOAD, 4).jump(IFGT, loop).local(RET, 3);
  }

  static Assembler neverReturns() {
    Label routine = new Label();
    return new Assembler(V1_4).jump(JSR, routine).op(LCONST_0, LRETURN).at(routine).op(POP).local(ILOAD, X)
        .op(I2L, LRETURN);
  }

  static Assembler far() {
    Label routine = new Label();
    Assembler code = new Assembler(V1_4).jump(JSR, routine).local(ILOAD, X).op(I2L, LRETURN);
    for (int i = 0; i < 33000; i++) code.op(NOP);
    return code.at(routine).local(ASTORE, 3).increment(X, 9).local(RET, 3);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    shared(4).trace("shared");
    shared(300).trace("wide ret");
    nested().trace("nested");
    tryFinally().trace("finally");
    loopInside().trace("loop inside");
    neverReturns().trace("never returns");
    far().trace("jsr_w");
  }
}
