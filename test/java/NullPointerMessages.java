// javac: -g:source,lines
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Supplier;

/** Each instruction that can meet null, and each kind of expression that can have made the null. */
public class NullPointerMessages {
    interface Action { void run() throws Throwable; }

    static class Node {
        Node next;
        Node[] children;
        long weight;
        int[] indices = {0};

        Node none(int a, String[] b, Object c, StringBuilder d, List<?> e) { return null; }
        private void secret() {}
        void ownField() { next.weight = 1; }
        void parameter(long wide, Node other) { other.secret(); }
    }

    static Node root;
    static boolean yes = true;

    static int zero() { return 0; }
    static Node nothing() { return null; }

    static void overwritten(Node node) { node = nothing(); node.weight++; }
    static void overwrittenInThen(Node node) { if (yes) node = nothing(); node.weight++; }
    static void overwrittenBeforeJump(Node node) { if (yes) node = nothing(); else zero(); node.weight++; }
    static void overwrittenInElse(Node node) { if (!yes) zero(); else node = nothing(); node.weight++; }
    static void overwrittenLater(Node node) { while (yes) node = node.next; }
    static void incremented(Node[] nodes, int i) { i++; nodes[i].weight = 0; }
    static void inHandler(Node node) {
        try {
            node = nothing();
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            node.weight = 0;
        }
    }
    static void inSwitch(Node node, int key) {
        switch (key) {
            case 1 -> zero();
            case 1000 -> node.weight = 0;
            default -> nothing();
        }
    }

    static void show(Action action) {
        try {
            action.run();
            System.out.println("nothing thrown");
        } catch (Throwable thrown) {
            System.out.println(thrown);
        }
    }

    public static void main(String[] arguments) {
        show(() -> { int[] a = null; a[0]++; });
        show(() -> { long[] a = null; a[0] = 1; });
        show(() -> { boolean[] a = null; yes = a[0]; });
        show(() -> { char[] a = null; a[0] = 1; });
        show(() -> { short[] a = null; a[0]++; });
        show(() -> { float[] a = null; a[0] = 1; });
        show(() -> { double[] a = null; a[0]++; });
        show(() -> { Object[] a = null; a[0] = a; });
        show(() -> System.out.println(((int[]) null).length));
        show(() -> ((int[]) null).clone());
        show(() -> { throw null; });
        show(() -> { synchronized (root) { zero(); } });
        show(() -> { Integer boxed = null; zero(); int i = boxed; });
        show(() -> { List<String> list = null; list.add(0, ""); });
        show(() -> { String s = null; s.length(); });
        show(() -> { StringBuilder s = null; s.append(s.capacity()); });

        show(() -> root.none(1, null, null, null, null));
        show(() -> ((Node) (Object) nothing()).weight += 2);
        show(() -> new Node().none(1, null, null, null, null).next = null);
        show(() -> ((Supplier<Object>) () -> null).get().hashCode());
        show(() -> (yes ? root : nothing()).weight = 1);
        show(() -> (root = nothing()).weight = 1);
        show(() -> new Node().ownField());
        show(() -> new Node().parameter(1, null));

        root = new Node();
        root.children = new Node[40000];
        show(() -> root.children[5].weight++);
        show(() -> root.children[100].weight++);
        show(() -> root.children[1000].weight++);
        show(() -> root.children[39999].weight++);
        show(() -> root.children[zero()].weight++);
        show(() -> root.children[zero() + 1].weight++);
        show(() -> root.children[root.indices[root.indices[0]]].weight++);
        show(() -> (new Node[1])[0].weight++);
        root.next = root;
        show(() -> root.next.next.children[0].weight++);
        show(() -> root.next.next.next.next.next.children[0].weight++);
        Object[][][][][][] deep = new Object[1][1][1][1][1][1];
        show(() -> deep[0][0][0][0][0][0].hashCode());

        show(() -> overwritten(null));
        show(() -> overwrittenInThen(null));
        show(() -> overwrittenBeforeJump(null));
        show(() -> overwrittenInElse(null));
        show(() -> overwrittenLater(null));
        show(() -> incremented(new Node[2], 0));
        show(() -> inHandler(null));
        show(() -> inSwitch(null, 1000));

        // The library's classes, unlike this one, may have the names of their locals.
        show(() -> "".contains(null));
        show(() -> new String((char[]) null));

        // No instruction of the program's met the null.
        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("its own"); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
        show(() -> ((java.util.function.Consumer<Node>) Node::ownField).accept(null));
        show(() -> MethodHandles.lookup().findVirtual(Node.class, "ownField", MethodType.methodType(void.class))
                .invoke((Node) null));
    }
}
