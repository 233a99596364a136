import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HexFormat;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/** A TLS 1.3 server on loopback, with a thread of its own and a fresh P-256 certificate, and its clients. */
final class TlsPair {
  /** What the server does with each connection. */
  interface Service {
    void serve(InputStream in, OutputStream out) throws IOException;
  }

  private static final int SEQUENCE = 0x30;

  private final SSLContext context = SSLContext.getInstance("TLSv1.3");
  private final ServerSocket listener;
  private int connections;

  TlsPair(Service service) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    KeyPair pair = generator.generateKeyPair();
    char[] password = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("server", pair.getPrivate(), password, new Certificate[] {selfSigned(pair)});
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, password);
    TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    context.getClientSessionContext().setSessionCacheSize(100);
    context.getServerSessionContext().setSessionCacheSize(100);

    listener = context.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Thread server = new Thread(() -> accept(service));
    server.setDaemon(true);
    server.start();
  }

  /** Each connection gives the server another name, so that no session is resumed. */
  SSLSocket connect() throws IOException {
    Socket plain = new Socket(listener.getInetAddress(), listener.getLocalPort());
    plain.setTcpNoDelay(true);
    return (SSLSocket) context.getSocketFactory().createSocket(plain, "server" + connections++, plain.getPort(), true);
  }

  private void accept(Service service) {
    while (true) {
      try (Socket socket = listener.accept()) {
        socket.setTcpNoDelay(true);
        service.serve(socket.getInputStream(), socket.getOutputStream());
      } catch (IOException exception) {
        throw new UncheckedIOException(exception);
      }
    }
  }

  /** RFC 5280, section 4.1. */
  private static Certificate selfSigned(KeyPair pair) throws Exception {
    byte[] ecdsaWithSha256 = der(SEQUENCE, der(6, HexFormat.of().parseHex("2a8648ce3d040302")));
    byte[] name = new X500Principal("CN=server").getEncoded();
    byte[] validity = der(SEQUENCE, time("000101000000Z"), time("491231235959Z"));
    byte[] body = der(SEQUENCE, der(2, new byte[] {1}), ecdsaWithSha256, name, validity, name,
        pair.getPublic().getEncoded());
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(pair.getPrivate());
    signer.update(body);
    byte[] whole = der(SEQUENCE, body, ecdsaWithSha256, der(3, new byte[1], signer.sign()));
    return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(whole));
  }

  private static byte[] time(String text) {
    return der(0x17, text.getBytes(StandardCharsets.US_ASCII));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = 0;
    for (byte[] part : parts) length += part.length;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 127) out.write(length > 255 ? 0x82 : 0x81);
    if (length > 255) out.write(length >> 8);
    out.write(length);
    for (byte[] part : parts) out.writeBytes(part);
    return out.toByteArray();
  }
}
