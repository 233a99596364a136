import java.io.InputStream;
import java.util.ArrayList;
import java.util.Random;

/** Changes one byte of a class at a time, and notes whether it still loads and links. None of its code runs. */
public class DamagedClasses {
    static class Loader extends ClassLoader {
        Loader() { super(null); }
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static void main(String[] arguments) throws Exception {
        byte[] original;
        try (InputStream in = DamagedClasses.class.getResourceAsStream("DamagedClasses$Specimen.class")) {
            original = in.readAllBytes();
        }
        Random random = new Random(1);
        for (int major : new int[] {61, 49}) {
            for (int row = 0; row < 15; row++) {
                StringBuilder verdicts = new StringBuilder();
                for (int column = 0; column < 100; column++) {
                    byte[] bytes = original.clone();
                    bytes[7] = (byte) major;
                    // Towards the end, where the code is.
                    int at = Math.max(random.nextInt(bytes.length), random.nextInt(bytes.length));
                    bytes[at] = (byte) (random.nextBoolean() ? random.nextInt(202) : bytes[at] + random.nextInt(5) - 2);
                    try {
                        new Loader().define(bytes).getFields();
                        verdicts.append('.');
                    } catch (LinkageError | SecurityException refused) {
                        verdicts.append('x');
                    }
                }
                System.out.println(verdicts);
            }
        }
    }

    @SuppressWarnings("serial")
    static class Specimen extends ArrayList<String> implements Runnable {
        static final long LIMIT = 5;
        int count;
        volatile long total;
        Object[] items;

        Specimen(int capacity, long total) {
            super(capacity > 0 ? capacity : 1);
            this.total = total;
        }

        @Override public void run() {
            try {
                synchronized (this) {
                    items[count++] = new StringBuilder(modCount > 0 ? "a" : "b");
                }
            } catch (IllegalStateException | ArithmeticException e) {
                throw e;
            } finally {
                total += 2;
            }
        }

        static double mix(int key, double sum, int[][] grid, Comparable<String> other) throws Exception {
            for (long i = 0; i < key; i++) {
                switch (key) {
                    case 1: sum++; break;
                    case 2: grid[0][1]++; break;
                    case 3: continue;
                    default: key -= other.compareTo(null);
                }
                switch (key) {
                    case 10: return 1.5;
                    case 1000: grid = new int[2][key];
                }
            }
            long[] longs = new long[2];
            longs[0] = longs[1]++;
            return other instanceof Number number ? number.floatValue() : sum + longs.clone()[0];
        }
    }
}
