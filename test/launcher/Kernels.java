import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Does what its arguments name, with the library's methods for which the VM borrows kernels. */
public class Kernels {
  static int nonces;

  static Cipher cipher(String name, int direction, int nonce) throws Exception {
    Cipher cipher = Cipher.getInstance(name);
    byte[] iv = ByteBuffer.allocate(name.contains("CBC") ? 16 : 12).putInt(nonce).array();
    cipher.init(direction, new SecretKeySpec(new byte[32], name.split("[/-]")[0]),
        name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
    return cipher;
  }

  static long useAll(byte[] bytes) throws Exception {
    long hash = 0;
    for (String name : List.of("AES/ECB/NoPadding", "AES/CBC/NoPadding", "AES/GCM/NoPadding",
        "ChaCha20-Poly1305")) {
      byte[] sealed = cipher(name, Cipher.ENCRYPT_MODE, ++nonces).doFinal(bytes);
      hash += Arrays.hashCode(sealed) + Arrays.hashCode(cipher(name, Cipher.DECRYPT_MODE, nonces).doFinal(sealed));
    }
    for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"))
      hash += Arrays.hashCode(MessageDigest.getInstance(name).digest(bytes));
    for (Checksum sum : List.of(new CRC32(), new Adler32())) {
      sum.update(bytes);
      sum.update(ByteBuffer.allocateDirect(16));
      hash += sum.getValue();
    }
    hash += Arrays.hashCode(Base64.getDecoder().decode(Base64.getEncoder().encode(bytes)));
    hash += new String(new byte[] {(byte) 0xe2, (byte) 0x82, (byte) 0xac}, "UTF-8").hashCode();
    KeyPair pair = KeyPairGenerator.getInstance("X25519").generateKeyPair();
    KeyAgreement agreement = KeyAgreement.getInstance("X25519");
    agreement.init(pair.getPrivate());
    agreement.doPhase(pair.getPublic(), true);
    BigInteger number = new BigInteger(1, bytes).setBit(0);
    return hash + number.multiply(number).add(BigInteger.TEN).modPow(BigInteger.valueOf(3), number).hashCode();
  }

  /** The file of each copy of a library that is loaded. */
  static List<String> copiesOf(String library) throws Exception {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("/" + library + ".so") && line.contains(" 00000000 "))
        .map(line -> line.substring(line.indexOf('/'))).toList();
  }

  /** Whether the world can stop between the first and the last block of one call. */
  static boolean stopsDuringCall() throws Exception {
    byte[] input = new byte[32 << 20];
    byte[] output = new byte[input.length];
    // Nothing in the JDK cuts this mode's input into pieces.
    Cipher cipher = cipher("AES/ECB/NoPadding", Cipher.ENCRYPT_MODE, 0);
    Thread worker = new Thread(() -> {
      try {
        cipher.update(input, 0, input.length, output);
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    });
    worker.start();
    while (ByteBuffer.wrap(output).getLong(0) == 0) Thread.yield();
    Thread.getAllStackTraces();
    boolean isUnfinished = ByteBuffer.wrap(output).getLong(output.length - 8) == 0;
    System.gc();
    worker.join();
    if (!Arrays.equals(output, 0, 16, output, output.length - 16, output.length)) throw new AssertionError();
    return isUnfinished;
  }

  public static void main(String[] args) throws Exception {
    byte[] bytes = "sixteen letters.".repeat(12).getBytes();
    for (String step : args) {
      switch (step) {
        case "once" -> System.out.println(useAll(bytes));
        case "long" -> System.out.println(useAll(Arrays.copyOf(bytes, 2048)));
        case "seal" -> {
          for (int i = 0; i < 60; i++) cipher("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, i).doFinal(new byte[8192]);
        }
        case "wide" -> System.out.println(copiesOf("libIPSec_MB").size());
        case "often" -> {
          for (int i = 0; i < 60; i++) useAll(bytes);
        }
        case "list" -> System.out.println(Arrays.toString(new int[] {copiesOf("libcrypto").size(),
          copiesOf("libdeflate").size(), copiesOf("libgcrypt").size(), copiesOf("libgmp").size()}));
        case "load" -> System.load(copiesOf("libgcrypt").get(0));
        case "stop" -> {
          int tries = 100;
          while (tries > 0 && !stopsDuringCall()) tries--;
          System.out.println(tries > 0 ? "stopped" : "never stopped");
        }
        default -> throw new IllegalArgumentException(step);
      }
    }
  }
}
