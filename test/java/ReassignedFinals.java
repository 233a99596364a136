// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import support.Assembler;

/** Before version 53, any method of a class may write its static finals, so they are not constants. */
public class ReassignedFinals {
  public static void main(String[] args) throws Exception {
    Assembler swap = new Assembler(V1_8);
    swap.owner().visitField(ACC_STATIC | ACC_FINAL, "last", "I", null, null);
    swap.visitFieldInsn(GETSTATIC, "Assembled", "last", "I");
    swap.local(ILOAD, Assembler.X).visitFieldInsn(PUTSTATIC, "Assembled", "last", "I");
    swap.op(I2L, LRETURN).trace("swapped");
  }
}
