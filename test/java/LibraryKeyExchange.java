// flags: -XX:SharkCompileOnly=sun.security.ec.XDH* --add-opens jdk.crypto.ec/sun.security.ec=ALL-UNNAMED
// flags: -XX:CompileThreshold=10 --add-opens java.base/sun.security.ec=ALL-UNNAMED
import static support.Bytes.hex;

import java.lang.reflect.Method;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.interfaces.XECPrivateKey;
import java.security.interfaces.XECPublicKey;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import javax.crypto.KeyAgreement;
import support.Bytes;
import support.Trace;

/** The leaves for X25519, against RFC 7748's answers and the library's own code. X448 has none. */
public class LibraryKeyExchange {
  static final BigInteger PRIME = BigInteger.ONE.shiftLeft(255).subtract(BigInteger.valueOf(19));

  static BigInteger littleEndian(String text) {
    BigInteger number = BigInteger.ZERO;
    byte[] bytes = hex(text);
    for (int i = bytes.length - 1; i >= 0; i--) number = number.shiftLeft(8).or(BigInteger.valueOf(bytes[i] & 0xff));
    return number;
  }

  @SuppressWarnings("serial")
  static KeyPair pairFor(NamedParameterSpec curve, byte[] scalar) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("XDH");
    generator.initialize(curve, new SecureRandom() {
      @Override
      public void nextBytes(byte[] bytes) {
        System.arraycopy(scalar, 0, bytes, 0, bytes.length);
      }
    });
    return generator.generateKeyPair();
  }

  static BigInteger publicPart(KeyPair pair) {
    return ((XECPublicKey) pair.getPublic()).getU();
  }

  static byte[] agree(NamedParameterSpec curve, byte[] scalar, BigInteger u) throws GeneralSecurityException {
    KeyFactory factory = KeyFactory.getInstance("XDH");
    KeyAgreement agreement = KeyAgreement.getInstance("XDH");
    agreement.init(factory.generatePrivate(new XECPrivateKeySpec(curve, scalar)));
    agreement.doPhase(factory.generatePublic(new XECPublicKeySpec(curve, u)), true);
    return agreement.generateSecret();
  }

  /** The JDK's callers reduce the point first, and refuse a secret of zero. */
  static void oddPoints() throws ReflectiveOperationException {
    Class<?> parameters = Class.forName("sun.security.ec.XECParameters");
    Method byName = parameters.getDeclaredMethod("get", java.util.function.Function.class,
        java.security.spec.AlgorithmParameterSpec.class);
    byName.setAccessible(true);
    java.util.function.Function<String, Exception> failure = Exception::new;
    Object operations = Class.forName("sun.security.ec.XECOperations").getConstructor(parameters)
        .newInstance(byName.invoke(null, failure, NamedParameterSpec.X25519));
    Method multiply = operations.getClass().getMethod("encodedPointMultiply", byte[].class, BigInteger.class);
    BigInteger ofOrderEight = littleEndian("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800");
    for (BigInteger base : new BigInteger[] {BigInteger.ZERO, PRIME, PRIME.add(BigInteger.valueOf(19)), ofOrderEight}) {
      for (int offset = -1; offset <= 2; offset++) {
        byte[] scalar = Bytes.random(32);
        Bytes.trace((byte[]) multiply.invoke(operations, scalar, base.add(BigInteger.valueOf(offset))));
        Bytes.trace(scalar);
      }
    }
    Trace.print("odd points");
  }

  public static void main(String[] args) throws Exception {
    // Section 6.1.
    byte[] alice = hex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
    BigInteger bob = littleEndian("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f");
    if (!publicPart(pairFor(NamedParameterSpec.X25519, alice))
        .equals(littleEndian("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"))) {
      throw new AssertionError();
    }
    Bytes.expect("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
        agree(NamedParameterSpec.X25519, alice, bob));

    for (int round = 0; round < 32; round++) {
      NamedParameterSpec curve = round == 30 ? NamedParameterSpec.X448 : NamedParameterSpec.X25519;
      byte[] scalar = Bytes.random(round == 30 ? 56 : 32);
      KeyPair pair = pairFor(curve, scalar);
      Trace.add(publicPart(pair).toString());
      Bytes.trace(((XECPrivateKey) pair.getPrivate()).getScalar().orElseThrow());
      Bytes.trace(agree(curve, scalar, new BigInteger(round % 2 == 0 ? 255 : 20 + 7 * round, Bytes.RANDOM)));
    }
    Trace.print("random");
    oddPoints();
  }
}
