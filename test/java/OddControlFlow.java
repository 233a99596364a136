// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Assembler.X;
import static support.Assembler.Y;

import jdk.internal.org.objectweb.asm.Label;
import support.Assembler;

/** Control flow that verifies, but that no Java source gives. */
public class OddControlFlow {
  static Assembler irreducible() {
    Label first = new Label();
    Label second = new Label();
    Label done = new Label();
    Assembler code = new Assembler(V17).push(30).local(ISTORE, 3).local(ILOAD, X).op(ICONST_1, IAND).jump(IFEQ, second);
    code.at(first).local(ILOAD, Y).push(3).op(IMUL).local(ISTORE, Y).increment(3, -1).local(ILOAD, 3).jump(IFLE, done);
    code.at(second).local(ILOAD, Y).push(100).local(ILOAD, X).op(IDIV, IADD).local(ISTORE, Y).jump(GOTO, first);
    return code.at(done).local(ILOAD, Y).op(I2L, LRETURN);
  }

  /** Each of five states can be entered first, and can go to any other: a coroutine's shape. */
  static Assembler stateMachine() {
    Label[] states = {new Label(), new Label(), new Label(), new Label(), new Label()};
    Label done = new Label();
    Assembler code = new Assembler(V17).push(25).local(ISTORE, 3).local(ILOAD, X);
    code.visitTableSwitchInsn(0, 4, done, states);
    for (int i = 0; i < states.length; i++) {
      code.at(states[i]).increment(3, -1).local(ILOAD, 3).jump(IFEQ, done);
      code.local(ILOAD, Y).push(2 * i + 3).op(IMUL).push(i + 1).op(IADD, DUP).local(ISTORE, Y).push(7).op(IREM);
      code.visitTableSwitchInsn(0, 4, states[(i + 2) % 5], states);
    }
    return code.at(done).local(ILOAD, Y).op(I2L, LRETURN);
  }

  static Assembler loopAtEntry() {
    Label top = new Label();
    return new Assembler(V17).at(top).local(ILOAD, X).local(ILOAD, Y).op(IADD).local(ISTORE, Y).increment(X, 1)
        .local(ILOAD, X).push(40).jump(IF_ICMPLT, top).local(ILOAD, Y).op(I2L, LRETURN);
  }

  /** The only back edge is an exception, thrown by a handler that covers itself. */
  static Assembler loopByException() {
    Label handler = new Label();
    Label end = new Label();
    Assembler code = new Assembler(V17);
    code.visitTryCatchBlock(handler, end, handler, "java/lang/NullPointerException");
    code.op(ACONST_NULL).at(handler).increment(Y, 5).increment(X, -1).local(ILOAD, X).jump(IFLT, end).op(ATHROW);
    return code.at(end).op(POP).local(ILOAD, Y).op(I2L, LRETURN);
  }

  /** The handler comes before the code that it covers, and drops what that code had on its stack. */
  static Assembler handlerFirst() {
    Label handler = new Label();
    Label start = new Label();
    Label end = new Label();
    Assembler code = new Assembler(V17);
    code.visitTryCatchBlock(start, end, handler, "java/lang/ArithmeticException");
    code.jump(GOTO, start).at(handler).op(POP).increment(X, 3).at(start).push(5L).increment(Y, 1).push(1000);
    return code.local(ILOAD, X).op(IDIV).local(ILOAD, Y).op(IMUL, I2L, LADD).at(end).op(LRETURN);
  }

  static Assembler degenerateBranches(int padding) {
    Label next = new Label();
    Label afterLookup = new Label();
    Label afterTable = new Label();
    Assembler code = new Assembler(V17).local(ILOAD, X).local(ILOAD, Y).jump(IFLT, next).at(next);
    for (int i = 0; i < padding; i++) code.op(NOP);
    code.local(ILOAD, X).visitLookupSwitchInsn(afterLookup, new int[0], new Label[0]);
    code.at(afterLookup).local(ILOAD, Y).visitTableSwitchInsn(1, 2, afterTable, afterTable, afterTable);
    return code.at(afterTable).op(I2L, LRETURN);
  }

  /** An object waits for its constructor, in a local and on the stack, while a loop runs. */
  static Assembler uninitializedAcrossLoop() {
    Label loop = new Label();
    Assembler code = new Assembler(V17);
    code.visitTypeInsn(NEW, "java/lang/StringBuilder");
    code.op(DUP).local(ASTORE, 3).at(loop).increment(Y, 1).local(ILOAD, Y).push(30).jump(IF_ICMPLT, loop);
    code.local(ILOAD, X).visitMethodInsn(INVOKESPECIAL, "java/lang/StringBuilder", "<init>", "(I)V", false);
    code.local(ALOAD, 3).visitMethodInsn(INVOKEVIRTUAL, "java/lang/StringBuilder", "capacity", "()I", false);
    return code.op(I2L, LRETURN);
  }

  /** Two monitors are left in the order in which they were entered. */
  static Assembler crossedMonitors() {
    Assembler code = new Assembler(V17).local(ALOAD, 0).op(MONITORENTER).push("lock").op(MONITORENTER);
    code.local(ALOAD, 0).op(MONITOREXIT).local(ALOAD, 0);
    code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z", false);
    code.push("lock").visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z", false);
    return code.push("lock").op(MONITOREXIT).local(ILOAD, X).op(IMUL, ISUB, I2L, LRETURN);
  }

  static Assembler exitWithoutEntry() {
    Label fine = new Label();
    Label start = new Label();
    Label handler = new Label();
    Assembler code = new Assembler(V17);
    code.visitTryCatchBlock(start, fine, handler, "java/lang/IllegalMonitorStateException");
    code.local(ILOAD, X).jump(IFGE, fine).at(start).local(ALOAD, 0).op(MONITOREXIT).at(fine).op(LCONST_0, LRETURN);
    return code.at(handler).op(LCONST_1, LRETURN);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    irreducible().trace("irreducible");
    stateMachine().trace("state machine");
    loopAtEntry().trace("loop at entry");
    loopByException().trace("loop by exception");
    handlerFirst().trace("handler first");
    for (int padding = 0; padding < 4; padding++) degenerateBranches(padding).trace("degenerate branches");
    uninitializedAcrossLoop().trace("uninitialized across a loop");
    crossedMonitors().trace("crossed monitors");
    exitWithoutEntry().trace("exit without entry");
  }
}
