import javax.net.ssl.SSLSocket;

/** Full TLS 1.3 handshakes over loopback, with the JDK's default key exchange and an ECDSA certificate. */
public class TlsHandshake extends Application {
  private final TlsPair pair;

  public TlsHandshake() throws Exception {
    pair = new TlsPair((in, out) -> {
      out.write(in.read() + 1);
      in.read();
    });
  }

  @Override
  long run() throws Exception {
    long sum = 0;
    for (int i = input(20); i > 0; i--) {
      try (SSLSocket socket = pair.connect()) {
        socket.getOutputStream().write(i);
        sum = mix(mix(sum, socket.getInputStream().read()), socket.getSession().getProtocol());
      }
    }
    return sum;
  }
}
