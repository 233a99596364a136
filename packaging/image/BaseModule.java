import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * Usage: BaseModule JMOD SERVER-FOLDER OUTPUT. Copies java.base.jmod with Thresher in place of its VM, for jlink and
 * jpackage. A JMOD file is a ZIP file behind four bytes of its own.
 */
public class BaseModule {
  private static final int HEADER = 4;
  private static final List<String> FILES =
      List.of("libjvm.so", "libthresher-gc.so", "libthresher-gc.txt", "libthresher-llvm.so", "libthresher-remote.so");

  public static void main(String[] args) throws IOException {
    Path output = Path.of(args[2]);
    Path archive = Path.of(args[2] + ".zip");
    Path draft = Path.of(args[2] + ".draft");
    byte[] header;
    try (InputStream in = Files.newInputStream(Path.of(args[0]))) {
      header = in.readNBytes(HEADER);
      Files.copy(in, archive, StandardCopyOption.REPLACE_EXISTING);
    }
    try (FileSystem zip = FileSystems.newFileSystem(archive)) {
      // Where Zero is OpenJDK's only VM, Thresher takes its folder.
      String folder = Files.exists(zip.getPath("lib/server")) ? "lib/server" : "lib/zero";
      for (String name : FILES) {
        Path library = Path.of(args[1], name);
        if (!Files.exists(library)) continue;
        Files.copy(library, zip.getPath(folder, name), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    try (OutputStream out = Files.newOutputStream(draft)) {
      out.write(header);
      Files.copy(archive, out);
    }
    Files.delete(archive);
    Files.move(draft, output, StandardCopyOption.ATOMIC_MOVE);
  }
}
