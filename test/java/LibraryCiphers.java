// flags: --add-opens java.base/com.sun.crypto.provider=ALL-UNNAMED -XX:SharkCompileOnly=com.sun.crypto.*
import static support.Bytes.RANDOM;
import static support.Bytes.expect;
import static support.Bytes.hex;
import static support.Bytes.random;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import support.Bytes;
import support.Trace;

/** The leaves for AES, GHASH, ChaCha20 and Poly1305, against the standards' answers and the library's own code. */
public class LibraryCiphers {
  static final int ROUNDS = 160;

  static Cipher start(Cipher cipher, int direction, byte[] key, AlgorithmParameterSpec parameters)
      throws GeneralSecurityException {
    cipher.init(direction, new SecretKeySpec(key, cipher.getAlgorithm().split("[/-]")[0]), parameters);
    return cipher;
  }

  static void known(String name, String key, AlgorithmParameterSpec parameters, String associated, String plain,
      String answer) throws GeneralSecurityException {
    for (int direction : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
      Cipher cipher = start(Cipher.getInstance(name), direction, hex(key), parameters);
      if (associated != null) cipher.updateAAD(hex(associated));
      boolean encrypts = direction == Cipher.ENCRYPT_MODE;
      expect(encrypts ? answer : plain, cipher.doFinal(hex(encrypts ? plain : answer)));
    }
  }

  static void standards() throws GeneralSecurityException {
    // FIPS 197, appendix C.
    String key = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
    String plain = "00112233445566778899aabbccddeeff";
    known("AES/ECB/NoPadding", key.substring(0, 32), null, null, plain, "69c4e0d86a7b0430d8cdb78070b4c55a");
    known("AES/ECB/NoPadding", key.substring(0, 48), null, null, plain, "dda97ca4864cdfe06eaf70a0ec0d7191");
    known("AES/ECB/NoPadding", key, null, null, plain, "8ea2b7ca516745bfeafc49904b496089");
    // SP 800-38A, appendix F.
    plain = "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51";
    known("AES/CBC/NoPadding", "2b7e151628aed2a6abf7158809cf4f3c", new IvParameterSpec(hex(key), 0, 16), null, plain,
        "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2");
    known("AES/CTR/NoPadding", "2b7e151628aed2a6abf7158809cf4f3c",
        new IvParameterSpec(hex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff")), null, plain,
        "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff");
    // The second test case of GCM's specification.
    known("AES/GCM/NoPadding", "00".repeat(16), new GCMParameterSpec(128, new byte[12]), "", "00".repeat(16),
        "0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf");
    // RFC 8439, sections 2.3.2 and 2.8.2.
    known("ChaCha20", key, new ChaCha20ParameterSpec(hex("000000090000004a00000000"), 1), null, "00".repeat(16),
        "10f1e7e4d13b5915500fdd1fa32071c4");
    Cipher cipher = start(Cipher.getInstance("ChaCha20-Poly1305"), Cipher.ENCRYPT_MODE,
        hex("808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f"),
        new IvParameterSpec(hex("070000004041424344454647")));
    cipher.updateAAD(hex("50515253c0c1c2c3c4c5c6c7"));
    byte[] sealed = cipher.doFinal(("Ladies and Gentlemen of the class of '99: If I could offer you only one tip for "
        + "the future, sunscreen would be it.").getBytes());
    expect("1ae10b594f09e26a7e902ecbd0600691", Arrays.copyOfRange(sealed, sealed.length - 16, sealed.length));
  }

  /** Counters are often about to carry, or to wrap round. */
  static AlgorithmParameterSpec parameters(String name) {
    if (name.contains("ECB")) return null;
    if (name.contains("GCM")) return new GCMParameterSpec(128, random(9 + RANDOM.nextInt(40)));
    if (name.equals("ChaCha20")) return new ChaCha20ParameterSpec(random(12), 6 - RANDOM.nextInt(12));
    byte[] iv = random(name.startsWith("AES") ? 16 : name.startsWith("DES") ? 8 : 12);
    Arrays.fill(iv, RANDOM.nextBoolean() ? iv.length - 2 : RANDOM.nextInt(iv.length / 4) * 4, iv.length - 1, (byte) -1);
    iv[iv.length - 1] |= (byte) 0xf0;
    return new IvParameterSpec(iv);
  }

  /** In one piece, in two, in place, or through direct buffers. */
  static byte[] transform(Cipher cipher, byte[] input) throws GeneralSecurityException {
    byte[] output = new byte[input.length + 48];
    int start = RANDOM.nextInt(17);
    int length;
    switch (RANDOM.nextInt(4)) {
      case 0 -> length = cipher.doFinal(input, 0, input.length, output, start);
      case 1 -> {
        int split = RANDOM.nextInt(input.length + 1);
        length = cipher.update(input, 0, split, output, start);
        length += cipher.doFinal(input, split, input.length - split, output, start + length);
      }
      case 2 -> {
        System.arraycopy(input, 0, output, start, input.length);
        length = cipher.doFinal(output, start, input.length, output, start);
      }
      default -> {
        ByteBuffer buffer = Bytes.direct(output).slice();
        length = cipher.doFinal(Bytes.direct(input), buffer);
        buffer.get(0, output, start, length);
      }
    }
    return Arrays.copyOfRange(output, start, start + length);
  }

  /** Over 1 KB another library may take a message, and it does so in pieces of 48 KB. */
  static int length(int round) {
    return round % 7 == 3 ? 1000 + RANDOM.nextInt(2000) : round == 151 ? 48 << 10 : Bytes.length(round);
  }

  static void messages(String name) throws GeneralSecurityException {
    Cipher sender = Cipher.getInstance(name);
    Cipher receiver = Cipher.getInstance(name);
    boolean authenticates = name.contains("GCM") || name.contains("Poly");
    byte[] key = null;
    for (int round = 0; round < ROUNDS; round++) {
      boolean isAes = name.startsWith("AES");
      if (round % 3 == 0 || !isAes) key = random(isAes ? 16 + round / 6 % 3 * 8 : name.startsWith("DES") ? 8 : 32);
      AlgorithmParameterSpec parameters = name.contains("GCM") && round % 3 != 0
          ? new GCMParameterSpec(96, random(12)) : parameters(name);
      start(sender, Cipher.ENCRYPT_MODE, key, parameters);
      start(receiver, Cipher.DECRYPT_MODE, key, parameters);
      byte[] associated = random(RANDOM.nextInt(24));
      if (authenticates) sender.updateAAD(associated);
      if (authenticates) receiver.updateAAD(associated);
      byte[] plain = random(length(name.startsWith("DES") ? 1 : round));
      byte[] sealed = transform(sender, plain);
      Bytes.trace(sealed);
      boolean isForged = authenticates && round % 5 == 0;
      if (isForged) sealed[RANDOM.nextInt(sealed.length)] ^= 1;
      try {
        if (!Arrays.equals(transform(receiver, sealed), plain) || isForged) throw new AssertionError(name + round);
      } catch (javax.crypto.AEADBadTagException e) {
        if (!isForged) throw e;
      }
      // Some releases let a receiver go on with the same nonce.
      try {
        if (authenticates && round % 2 == 0) receiver.updateAAD(associated);
        if (authenticates) Bytes.trace(receiver.doFinal(sealed));
      } catch (GeneralSecurityException | IllegalStateException e) {
        Trace.add(e);
      }
    }
    Trace.print(name);
  }

  /** GCM's counter wraps round in its last 32 bits. With this key and IV, they start at 0xffffff00. */
  static void wrappingCounter() throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    GCMParameterSpec parameters = new GCMParameterSpec(128, hex("05fc023600edd3cb8ff690edc22ef7dc"));
    byte[] sealed = start(cipher, Cipher.ENCRYPT_MODE, new byte[16], parameters).doFinal(new byte[9000]);
    Bytes.trace(sealed);
    Bytes.trace(start(cipher, Cipher.DECRYPT_MODE, new byte[16], parameters).doFinal(sealed));
    Trace.print("wrapping");
  }

  /** Threads share the libraries' contexts, or have their own. */
  static void threads() {
    byte[] plain = random(33 << 10);
    System.out.println(IntStream.range(0, 12).mapToObj(number -> CompletableFuture.supplyAsync(() -> {
      byte[] key = ByteBuffer.allocate(32).putInt(number).array();
      try {
        Cipher cipher = Cipher.getInstance(number % 2 == 0 ? "AES/CTR/NoPadding" : "ChaCha20-Poly1305");
        start(cipher, Cipher.ENCRYPT_MODE, key, new IvParameterSpec(key, 0, number % 2 == 0 ? 16 : 12));
        return Arrays.hashCode(cipher.doFinal(plain));
      } catch (GeneralSecurityException e) {
        throw new AssertionError(e);
      }
    }, task -> new Thread(task).start())).toList().stream().map(CompletableFuture::join).toList());
  }

  static Class<?> internal(String name) throws ClassNotFoundException {
    return Class.forName("com.sun.crypto.provider." + name);
  }

  static Object create(String name, Object... arguments) throws ReflectiveOperationException {
    Constructor<?> constructor = internal(name).getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    return constructor.newInstance(arguments);
  }

  static Method method(String holder, String name) throws ClassNotFoundException {
    for (Method method : internal(holder).getDeclaredMethods()) {
      if (method.getName().equals(name) && method.trySetAccessible()) return method;
    }
    throw new AssertionError(name);
  }

  /** The JDK's callers never pass what this does: any overlap, ranges out of bounds, and null. */
  static void ranges(Object receiver, Method method, int unit) throws IllegalAccessException {
    for (int round = 0; round < ROUNDS; round++) {
      int extra = round % 9 == 0 ? 1100 : 0;
      byte[] input = random(260 + extra);
      byte[] output = round % 4 == 0 ? random(260 + extra) : round == 77 ? null : input;
      int from = RANDOM.nextInt(60) - 2;
      int to = round % 5 == 0 ? from : RANDOM.nextInt(60) - 2;
      int count = (RANDOM.nextInt(230) - 5 + extra) / unit * unit;
      try {
        Object result = method.getParameterCount() == 4 ? method.invoke(receiver, input, from * 5, output, to * 5 - 3)
            : method.invoke(receiver, input, from, count, output, to);
        Trace.add(String.valueOf(result));
      } catch (InvocationTargetException e) {
        Trace.add(e.getCause());
      }
      Bytes.trace(input);
      Bytes.trace(output);
    }
    Trace.print(method.getDeclaringClass().getSimpleName() + "." + method.getName());
  }

  static void internals() throws Exception {
    String[][] methods = {
      {"ElectronicCodeBook", "implECBEncrypt"}, {"ElectronicCodeBook", "implECBDecrypt"},
      {"CipherBlockChaining", "implEncrypt"}, {"CipherBlockChaining", "implDecrypt"}, {"CounterMode", "implCrypt"},
      {"AESCrypt", "implEncryptBlock"}, {"AESCrypt", "implDecryptBlock"},
    };
    for (String[] each : methods) {
      Object aes = create("AESCrypt");
      boolean isMode = !each[0].equals("AESCrypt");
      Object receiver = isMode ? create(each[0], aes) : aes;
      boolean decrypts = each[1].contains("Decrypt");
      if (isMode) {
        byte[] iv = each[1].contains("ECB") ? null : random(16);
        method(each[0], "init").invoke(receiver, decrypts, "AES", random(24), iv);
      } else {
        method(each[0], "init").invoke(aes, decrypts, "AES", random(32));
      }
      ranges(receiver, method(each[0], each[1]), each[0].equals("CounterMode") ? 1 : 16);
    }

    Object chaCha = create("ChaCha20Cipher$ChaCha20Only");
    Method init = internal("ChaCha20Cipher").getDeclaredMethod("engineInit", int.class, java.security.Key.class,
        AlgorithmParameterSpec.class, java.security.SecureRandom.class);
    init.setAccessible(true);
    init.invoke(chaCha, Cipher.ENCRYPT_MODE, new SecretKeySpec(random(32), "ChaCha20"),
        new ChaCha20ParameterSpec(random(12), -40), null);
    ranges(chaCha, method("ChaCha20Cipher", "chaCha20Transform"), 1);
    // The counter runs out in the middle of these.
    Field counter = internal("ChaCha20Cipher").getDeclaredField("counter");
    Field last = internal("ChaCha20Cipher").getDeclaredField("finalCounterValue");
    Field.setAccessible(new Field[] {counter, last}, true);
    last.setLong(chaCha, counter.getLong(chaCha) + 100);
    ranges(chaCha, method("ChaCha20Cipher", "chaCha20Transform"), 1);

    Method hash = method("GHASH", "processBlocks");
    for (int round = 0; round < ROUNDS; round++) {
      long[] state = RANDOM.longs(2).toArray();
      long[] subkey = round % 7 == 0 ? new long[2] : RANDOM.longs(2).toArray();
      int extra = round % 3 == 0 ? 60 : 0;
      try {
        hash.invoke(null, random(300 + 16 * extra), RANDOM.nextInt(40) - 2, RANDOM.nextInt(21) - 1 + extra, state,
            subkey);
      } catch (InvocationTargetException e) {
        Trace.add(e.getCause());
      }
      Trace.add(Arrays.hashCode(state));
    }
    Trace.print("GHASH");
  }

  /** A key may hand out its own array, and wipe it while the cipher is still in use. */
  record SharedKey(String getAlgorithm, String getFormat, byte[] getEncoded) implements SecretKey {}

  static void wipedKey() throws Exception {
    SharedKey key = new SharedKey("ChaCha20", "RAW", random(32));
    Cipher cipher = Cipher.getInstance("ChaCha20");
    cipher.init(Cipher.ENCRYPT_MODE, key, new ChaCha20ParameterSpec(random(12), 1));
    Arrays.fill(key.getEncoded(), (byte) 0);
    Bytes.trace(cipher.doFinal(new byte[2048]));
    Trace.print("wiped key");
  }

  public static void main(String[] args) throws Exception {
    standards();
    for (String name : new String[] {"AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding",
        "AES/GCM/NoPadding", "AES/CFB/NoPadding", "DES/CBC/PKCS5Padding", "ChaCha20", "ChaCha20-Poly1305"}) {
      messages(name);
    }
    wrappingCounter();
    wipedKey();
    threads();
    internals();
  }
}
