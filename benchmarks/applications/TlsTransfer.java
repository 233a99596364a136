import java.io.DataInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import javax.net.ssl.SSLSocket;

/** A download of 64 MB over one TLS 1.3 connection on loopback, with the JDK's default cipher suite. */
public class TlsTransfer extends Application {
  private static final int PIECE = 64 << 10;
  private static final int PIECES = 1024;

  private final SSLSocket socket;
  private final byte[] received = new byte[PIECE];

  public TlsTransfer() throws Exception {
    byte[] piece = Arrays.copyOf(rng().words(PIECE / 4).getBytes(StandardCharsets.UTF_8), PIECE);
    socket = new TlsPair((in, out) -> {
      while (in.read() >= 0) {
        for (int i = 0; i < PIECES; i++) out.write(piece);
      }
    }).connect();
  }

  @Override
  long run() throws Exception {
    socket.getOutputStream().write(0);
    DataInputStream in = new DataInputStream(socket.getInputStream());
    long sum = 0;
    for (int i = 0; i < PIECES; i++) {
      in.readFully(received);
      sum = mix(sum, received[i * 61]);
    }
    return sum;
  }

  @Override
  void close() throws Exception {
    socket.close();
  }
}
