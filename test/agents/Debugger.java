import com.sun.jdi.ArrayReference;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.MethodExitEvent;
import com.sun.jdi.event.ModificationWatchpointEvent;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Debugs a Debuggee or one of its like that listens on a port of this machine's, and prints what it sees. */
public class Debugger {
  static VirtualMachine vm;
  static EventRequestManager requests;
  static ThreadReference thread;
  static ClassType type;

  static Event runTo(EventRequest request) throws Exception {
    request.enable();
    vm.resume();
    while (true) {
      for (Event event : vm.eventQueue().remove()) {
        if (event.request() != request) continue;
        requests.deleteEventRequest(request);
        if (event instanceof LocatableEvent at) {
          thread = at.thread();
          System.out.println("at " + at.location());
        }
        return event;
      }
    }
  }

  static void breakIn(String method) throws Exception {
    runTo(requests.createBreakpointRequest(type.methodsByName(method).get(0).location()));
  }

  static void step(int depth) throws Exception {
    runTo(requests.createStepRequest(thread, StepRequest.STEP_LINE, depth));
  }

  static void printFrames() throws Exception {
    for (StackFrame frame : thread.frames()) {
      StringBuilder line = new StringBuilder("  " + frame.location());
      for (LocalVariable variable : frame.visibleVariables()) {
        if (!variable.name().equals("args")) line.append(" " + variable.name() + "=" + frame.getValue(variable));
      }
      System.out.println(line);
    }
  }

  public static void main(String[] args) throws Exception {
    var connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
        .filter(each -> each.name().endsWith("SocketAttach")).findFirst().orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue(args[0]);
    vm = connector.attach(arguments);
    vm.eventQueue().remove();
    requests = vm.eventRequestManager();
    var prepared = requests.createClassPrepareRequest();
    prepared.addClassFilter(args[1]);
    runTo(prepared);
    type = (ClassType) vm.classesByName(args[1]).get(0);

    breakIn("ready");
    switch (args[1]) {
      case "Removed" -> changeRemovedObjects();
      case "Unboxed" -> printVectors();
      case "Parked" -> changeParkedThread();
      default -> tryEverything();
    }
    vm.dispose();
  }

  static void relabel() throws Exception {
    String file = Files.readString(Path.of(type.name() + ".class"), StandardCharsets.ISO_8859_1);
    vm.redefineClasses(Map.of(type, file.replace("label-1", "label-2").getBytes(StandardCharsets.ISO_8859_1)));
  }

  static StackFrame frameOf(String method) throws Exception {
    return thread.frames().stream().filter(each -> each.location().method().name().equals(method)).findFirst().get();
  }

  static Value local(String method, String name) throws Exception {
    return frameOf(method).getValue(frameOf(method).visibleVariableByName(name));
  }

  static void setLocal(String method, String name, Value value) throws Exception {
    frameOf(method).setValue(frameOf(method).visibleVariableByName(name), value);
  }

  static void changeRemovedObjects() throws Exception {
    breakIn("reached");
    var pair = (ObjectReference) local("subject", "pair");
    var count = pair.referenceType().fieldByName("count");
    var numbers = (ArrayReference) pair.getValue(pair.referenceType().fieldByName("numbers"));
    System.out.println(pair.equals(local("subject", "same")) + " " + pair.getValue(count) + " " + numbers.getValues());
    pair.setValue(count, vm.mirrorOf(5));
    numbers.setValue(1, vm.mirrorOf(6));
    setLocal("subject", "copy", vm.mirrorOf(7));
    setLocal("subject", "constant", vm.mirrorOf(8));
    System.out.println(local("subject", "copy") + " " + local("subject", "value") + " " + local("subject", "constant"));
  }

  static void printVectors() throws Exception {
    breakIn("reached");
    for (String name : List.of("sum", "small", "squares")) {
      var box = (ObjectReference) local("subject", name);
      System.out.println(((ArrayReference) box.getValue(box.referenceType().fieldByName("payload"))).getValues());
    }
  }

  static void changeParkedThread() throws Exception {
    thread = (ThreadReference) local("ready", "first");
    System.out.println(thread.name() + " " + thread.status() + " " + thread.isSuspended());
    System.out.println(thread.threadGroup().name());
    System.out.println(frameOf("work").location() + " " + local("work", "text"));
    // HotSpot sets a virtual thread's locals only in its top frame.
    if (vm.name().contains("Thresher")) setLocal("work", "text", vm.mirrorOf("set"));
    breakIn("reached");
    step(StepRequest.STEP_OUT);
    step(StepRequest.STEP_OVER);
    System.out.println(local("work", "id"));
    relabel();
  }

  static void tryEverything() throws Exception {
    breakIn("twice");
    printFrames();
    // These frames may be compiled.
    thread.frame(2).setValue(thread.frame(2).visibleVariableByName("wide"), vm.mirrorOf(7_000_000_000L));
    thread.frame(2).setValue(thread.frame(2).visibleVariableByName("text"), vm.mirrorOf("set"));
    step(StepRequest.STEP_OUT);
    step(StepRequest.STEP_OVER);
    printFrames();
    System.out.println(type.invokeMethod(thread, type.methodsByName("twice").get(0), List.of(vm.mirrorOf(21)), 0));

    breakIn("twice");
    thread.popFrames(thread.frame(1));
    printFrames();
    step(StepRequest.STEP_INTO);
    breakIn("twice");
    thread.forceEarlyReturn(vm.mirrorOf(500));
    var exit = requests.createMethodExitRequest();
    exit.addClassFilter(type);
    System.out.println(((MethodExitEvent) runTo(exit)).returnValue());

    breakIn("outer");
    relabel();

    var watch = requests.createModificationWatchpointRequest(type.fieldByName("watched"));
    var change = (ModificationWatchpointEvent) runTo(watch);
    System.out.println(change.valueCurrent() + " becomes " + change.valueToBe());
    var thrown = requests.createExceptionRequest(null, true, true);
    thrown.addClassFilter(type);
    var exception = (ExceptionEvent) runTo(thrown);
    System.out.println(exception.exception().type().name() + " is caught at " + exception.catchLocation().codeIndex());
  }
}
