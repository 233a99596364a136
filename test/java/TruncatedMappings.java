import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A mapped file loses its end: touching that is an error each time, and the mapping works when the file is back. */
public class TruncatedMappings {
    static final int SIZE = 8 << 20;
    static final byte[] COPY = new byte[SIZE];

    static void attempt(String what, Runnable access) {
        try {
            access.run();
            // The error is asynchronous. HotSpot's comes at a later call into the VM.
            for (int i = 0; i < 3; i++) new Throwable().getStackTrace();
            System.out.println(what + ": fine");
        } catch (InternalError error) {
            System.out.println(what + ": InternalError");
        }
    }

    static void accessAll(MappedByteBuffer buffer) {
        attempt("read", () -> COPY[0] = buffer.get(SIZE - 1));
        attempt("write", () -> buffer.putInt(SIZE - 8, 7));
        attempt("copy", () -> buffer.get(0, COPY));
    }

    // Neither thread may get past its error with a value that the file never held.
    static void readTogether(MappedByteBuffer buffer) throws InterruptedException {
        AtomicInteger unnoticed = new AtomicInteger();
        Runnable reader = () -> {
            for (int round = 0; round < 300; round++) {
                try {
                    byte value = buffer.get(SIZE - 1);
                    for (int i = 0; i < 3; i++) new Throwable().getStackTrace();
                    COPY[0] = value;
                    unnoticed.incrementAndGet();
                } catch (InternalError expected) {
                    Thread.onSpinWait();
                }
            }
        };
        Thread other = new Thread(reader);
        other.start();
        reader.run();
        other.join();
        System.out.println("reads with no error: " + unnoticed);
    }

    public static void main(String[] arguments) throws Exception {
        Path path = Files.createTempFile("mapped", null);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(MapMode.READ_WRITE, 0, SIZE);
            for (int i = 0; i < 5000; i++) buffer.put(i, buffer.get(SIZE - 1));
            accessAll(buffer);
            file.setLength(100);
            accessAll(buffer);
            accessAll(buffer);
            readTogether(buffer);
            file.seek(SIZE - 1);
            file.write(42);
            accessAll(buffer);
            file.seek(SIZE - 8);
            System.out.println(COPY[SIZE - 1] + " " + (file.readInt() == 7));
        } finally {
            Files.delete(path);
        }
    }
}
