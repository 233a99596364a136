import java.io.IOException;

/** Makes one method hot at a time, and after each waits for a byte of input, or its end. */
public final class Paced {
    private Paced() {
    }

    static long first(long x) {
        return x * 31 + x / 7;
    }

    static long second(long x) {
        return x ^ (long) Math.floor(x * 0.37);
    }

    static long third(long x) {
        return Long.rotateLeft(x, 5) % 1000003;
    }

    public static void main(String[] arguments) throws IOException {
        for (int phase = 0; phase < 3; phase++) {
            long value = 1;
            for (int i = 0; i < 20000; i++) {
                value = i + (phase == 0 ? first(value) : phase == 1 ? second(value) : third(value));
            }
            System.out.println("phase " + phase + ": " + value);
            System.in.read();
        }
    }
}
