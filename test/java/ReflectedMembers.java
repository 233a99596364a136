import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** What reflection and method handles see of classes, and how they refuse bad arguments. */
public class ReflectedMembers {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        long value() default 1L << 40;
    }

    sealed interface Shape permits Square {
        default String kind() {
            return "shape";
        }
    }

    record Square(@Note(7) int side, List<String> tags) implements Shape {}

    static final class Nameless {
        static final String GREETING = "hello";
    }

    private static double halve(double value) throws ArithmeticException {
        if (value == 0) throw new ArithmeticException("nothing to halve");
        return value / 2;
    }

    static void show(String label, Callable<?> attempt) {
        try {
            Object value = attempt.call();
            System.out.println(label + ": " + (value instanceof Object[] array ? Arrays.deepToString(array) : value));
        } catch (Exception thrown) {
            System.out.println(label + ": " + thrown + " / " + thrown.getCause());
        }
    }

    static void structure() {
        class Local {}
        show("components", Square.class::getRecordComponents);
        show("annotation", () -> Square.class.getRecordComponents()[0].getAnnotation(Note.class).value());
        show("default", () -> Note.class.getMethod("value").getDefaultValue());
        show("generic", () -> Square.class.getDeclaredField("tags").getGenericType());
        show("parameters", () -> Square.class.getDeclaredConstructors()[0].getParameters());
        show("permitted", Shape.class::getPermittedSubclasses);
        show("host", Square.class::getNestHost);
        show("declaring", Square.class::getDeclaringClass);
        show("enclosing", Local.class::getEnclosingMethod);
        show("modifiers", () -> List.of(Square.class.getModifiers(), Shape[].class.getModifiers()));
        show("constant", () -> Nameless.class.getDeclaredField("GREETING").get(null));
        for (String name : List.of("[[I", "[Ljava.lang.String;", "[V", "[Lno.Such;", "no.Such", "int")) {
            show(name, () -> Class.forName(name));
        }
    }

    static void invocation() throws Exception {
        Method halve = ReflectedMembers.class.getDeclaredMethod("halve", double.class);
        for (Object argument : List.of('A', 5L, 3f, 0, true, "text")) {
            show("halve " + argument, () -> halve.invoke(null, argument));
        }
        show("too few", () -> halve.invoke(null));
        show("wrong receiver", () -> Shape.class.getMethod("kind").invoke("text"));
        // Enough calls for the library to generate an accessor.
        double sum = 0;
        for (int i = 1; i <= 40; i++) sum += (Double) halve.invoke(null, i);
        System.out.println(sum);
    }

    static void arrays() {
        show("widened", () -> Array.getDouble(new short[] {-3}, 0));
        show("rounded once", () -> Array.getFloat(new long[] {0x4000004000000001L}, 0));
        show("narrowed", () -> Array.getInt(new long[1], 0));
        show("not primitive", () -> Array.getInt(new Integer[1], 0));
        show("outside", () -> Array.get(new int[1], 1));
        show("no array", () -> Array.getLength("text"));
        show("of void", () -> Array.newInstance(void.class, 1));
        show("negative", () -> Array.newInstance(int.class, 2, -1));
        show("grid", () -> Array.newInstance(int.class, 2, 1));
    }

    static void handles() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle kind = lookup.findVirtual(Square.class, "kind", MethodType.methodType(String.class));
        System.out.println(lookup.revealDirect(kind) + " " + kind.invoke(new Square(1, null)));
        show("missing", () -> lookup.findStatic(Square.class, "absent", MethodType.methodType(void.class)));
        show("reflectively", () -> {
            Method invoke = MethodHandle.class.getMethod("invoke", Object[].class);
            return invoke.invoke(kind, (Object) new Object[0]);
        });
        byte[] bytes = ReflectedMembers.class.getResourceAsStream("ReflectedMembers$Nameless.class").readAllBytes();
        Class<?> hidden = lookup.defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        System.out.println(hidden.isHidden() + " " + hidden.getNestHost());
        System.out.println(hidden.arrayType().getName().replaceAll("0x\\p{XDigit}+", "ADDRESS"));
    }

    public static void main(String[] arguments) throws Throwable {
        structure();
        invocation();
        arrays();
        handles();
    }
}
