// flags: -XX:SharkCompileOnly=sun.security.provider.*,java.util.zip.*
import static support.Bytes.RANDOM;
import static support.Bytes.expect;

import java.security.MessageDigest;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import support.Bytes;
import support.Trace;

/** The leaves for digests and checksums, against the standards' answers and the library's own code. */
public class LibraryDigests {
  /** How the digest of "abc" starts, in RFC 1319, RFC 1321 and NIST's examples. MD2 has no leaf. */
  static final String[][] DIGESTS = {
    {"MD5", "900150983cd24fb0"}, {"SHA-1", "a9993e364706816a"}, {"SHA-224", "23097d223405d822"},
    {"SHA-256", "ba7816bf8f01cfea"}, {"SHA-384", "cb00753f45a35e8b"}, {"SHA-512", "ddaf35a193617aba"},
    {"SHA-512/256", "53048e2681941ef9"}, {"SHA3-224", "e642824c3f8cf24a"}, {"SHA3-256", "3a985da74fe225b2"},
    {"SHA3-512", "b751850b1a57168a"}, {"MD2", "da853b0d3f88d99b"},
  };

  static void digest(String name, String answer) throws Exception {
    MessageDigest digest = MessageDigest.getInstance(name);
    expect(answer, Arrays.copyOf(digest.digest("abc".getBytes()), 8));
    for (int round = 0; round < (name.equals("MD2") ? 20 : 160); round++) {
      byte[] bytes = Bytes.random(Bytes.length(round) + 9);
      int start = RANDOM.nextInt(9);
      digest.update(bytes, start, bytes.length - start);
      if (round % 16 == 0) digest = (MessageDigest) digest.clone();
      if (round % 3 == 0) Bytes.trace(digest.digest());
    }
    Trace.print(name);
  }

  static void checksum(Checksum sum, long answer) {
    sum.update("123456789".getBytes());
    if (sum.getValue() != answer) throw new AssertionError(Long.toHexString(sum.getValue()));
    for (int round = 0; round < 400; round++) {
      byte[] bytes = Bytes.random(round == 151 ? 140_000 : Bytes.length(round % 2 == 0 ? round : 0));
      if (round % 50 == 0) Arrays.fill(bytes, (byte) -1);
      int start = RANDOM.nextInt(10) - 1;
      try {
        sum.update(bytes, start, bytes.length - 7);
      } catch (IndexOutOfBoundsException e) {
        Trace.add(e);
      }
      sum.update(round);
      sum.update(Bytes.direct(bytes));
      Trace.add(sum.getValue());
    }
    Trace.print(sum.getClass().getSimpleName());
  }

  public static void main(String[] args) throws Exception {
    for (String[] each : DIGESTS) digest(each[0], each[1]);
    checksum(new CRC32(), 0xcbf43926L);
    checksum(new CRC32C(), 0xe3069283L);
    checksum(new Adler32(), 0x091e01deL);
  }
}
