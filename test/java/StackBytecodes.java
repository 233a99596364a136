// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Assembler.X;
import static support.Assembler.Y;

import jdk.internal.org.objectweb.asm.Label;
import support.Assembler;

/** Every form of the stack instructions (JVMS 6.5), and stack entries that must not follow their locals. */
public class StackBytecodes {
  static final int RESULT = 3;

  static Assembler start() {
    return new Assembler(V17).op(LCONST_0).local(LSTORE, RESULT);
  }

  static void push(Assembler code, String types) {
    for (int i = 0; i < types.length(); i++) {
      code.local(ILOAD, i % 2 == 0 ? X : Y).push(100 * i + 7).op(IMUL);
      switch (types.charAt(i)) {
        case 'J' -> code.op(I2L).push(0x100000001L).op(LMUL);
        case 'F' -> code.op(I2F);
        case 'D' -> code.op(I2D);
        case 'A' -> code.push(7).op(IAND).visitIntInsn(NEWARRAY, T_BYTE);
        default -> { }
      }
    }
  }

  static void finish(Assembler code, String types, String section) throws ReflectiveOperationException {
    for (int i = types.length() - 1; i >= 0; i--) {
      switch (types.charAt(i)) {
        case 'I' -> code.op(I2L);
        case 'F' -> code.op(F2L);
        case 'D' -> code.op(D2L);
        case 'A' -> code.op(ARRAYLENGTH, I2L);
        default -> { }
      }
      code.mixInto(RESULT);
    }
    code.local(LLOAD, RESULT).op(LRETURN).trace(section);
  }

  /** The shuffled stack lives across a branch that is first taken late, so deoptimisation has to rebuild it. */
  static void shuffle(String name, int opcode, String before, String after) throws ReflectiveOperationException {
    Assembler code = start();
    push(code, before);
    Label usual = new Label();
    code.op(opcode).local(ILOAD, X).jump(IFGT, usual).op(LCONST_1).local(LSTORE, RESULT).at(usual);
    finish(code, after, name + " " + before);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    shuffle("nop", NOP, "IJ", "IJ");
    shuffle("pop", POP, "JA", "J");
    shuffle("pop2", POP2, "IFI", "I");
    shuffle("pop2", POP2, "AD", "A");
    shuffle("swap", SWAP, "JFA", "JAF");
    shuffle("dup", DUP, "DF", "DFF");
    shuffle("dup_x1", DUP_X1, "IA", "AIA");
    shuffle("dup_x2", DUP_X2, "IFA", "AIFA");
    shuffle("dup_x2", DUP_X2, "DI", "IDI");
    shuffle("dup2", DUP2, "IA", "IAIA");
    shuffle("dup2", DUP2, "IJ", "IJJ");
    shuffle("dup2_x1", DUP2_X1, "IFA", "FAIFA");
    shuffle("dup2_x1", DUP2_X1, "AD", "DAD");
    shuffle("dup2_x2", DUP2_X2, "IFAI", "AIIFAI");
    shuffle("dup2_x2", DUP2_X2, "FAJ", "JFAJ");
    shuffle("dup2_x2", DUP2_X2, "DIA", "IADIA");
    shuffle("dup2_x2", DUP2_X2, "JD", "DJD");

    finish(start().local(ILOAD, X).increment(X, 5).local(ILOAD, X), "II", "increment under a load");
    finish(start().local(ILOAD, X).local(ILOAD, Y).local(ISTORE, X).local(ISTORE, Y).local(ILOAD, X).local(ILOAD, Y),
        "II", "exchange through the stack");
    finish(start().local(ILOAD, X).op(DUP).local(ILOAD, Y).op(IADD, DUP).local(ISTORE, X).local(ILOAD, X), "III",
        "store under a duplicate");
    finish(start().local(ILOAD, X).op(I2L).local(LSTORE, 5).local(LLOAD, 5).local(ILOAD, Y).local(ISTORE, 6)
        .local(ILOAD, 6), "JI", "store into half of a loaded long");
    finish(start().local(ILOAD, Y).local(ILOAD, X).op(I2D).local(DSTORE, X).local(DLOAD, X), "ID",
        "a double over two loaded ints");
    finish(start().local(ILOAD, X).op(I2L).local(ILOAD, Y).op(I2L, LCMP, DUP, ICONST_M1, IMUL), "II", "lcmp's value");
    for (int compare : new int[] {FCMPL, FCMPG}) {
      finish(start().local(ILOAD, X).op(I2F).local(ILOAD, Y).op(I2F, DUP, FDIV, compare), "I", "fcmp's value");
    }
    for (int compare : new int[] {DCMPL, DCMPG}) {
      finish(start().local(ILOAD, X).op(I2D).local(ILOAD, Y).op(I2D, DUP2, DDIV, compare), "I", "dcmp's value");
    }

    Label loop = new Label();
    Assembler rotating = start().local(ILOAD, X).local(ILOAD, Y).push(9).push(20).local(ISTORE, 5).at(loop);
    rotating.op(DUP_X2, POP).increment(5, -1).local(ILOAD, 5).jump(IFNE, loop);
    finish(rotating, "III", "a stack that rotates round a loop");
  }
}
