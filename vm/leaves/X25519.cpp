// X25519, TLS's usual key exchange, by Nettle. The JDK has no intrinsic candidate for it, so the leaves stand for the
// whole multiplication of a point. Numbers are little-endian here, and big-endian in a BigInteger.
#include <nettle/curve25519.h>

#include <array>
#include <atomic>

#include "vm/allocation/Allocation.h"
#include "vm/leaves/Elements.h"
#include "vm/leaves/Gmp.h"
#include "vm/leaves/Member.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace x25519 {
namespace {

struct Hogweed : Borrowed {
  // It allocates through GMP.
  Hogweed() : Borrowed("libhogweed.so.6") { isUsable &= borrow<Gmp>() != nullptr; }
  BORROW(curve25519_mul);
  BORROW(curve25519_mul_g);
};

using Coordinate = std::array<uint8_t, CURVE25519_SIZE>;

constexpr std::string_view operationsClass = "sun/security/ec/XECOperations";
constexpr std::string_view parametersClass = "sun/security/ec/XECParameters";
constinit Member parametersOf(operationsClass, "params", "Lsun/security/ec/XECParameters;");
constinit Member curveBits(parametersClass, "bits", "I");
constinit Member curvePrime(parametersClass, "p", "Ljava/math/BigInteger;");
constinit Member signOf("java/math/BigInteger", "signum", "I");
constinit Member magnitudeOf("java/math/BigInteger", "mag", "[I");

// Null unless the curve is this one.
const Hogweed* libraryFor(Object* operations, const ByteRange& scalar) {
  const auto* bits = curveBits.in<int32_t>(parametersOf.of<Object>(operations));
  return bits != nullptr && *bits == 255 && scalar.size() == CURVE25519_SIZE ? borrow<Hogweed>() : nullptr;
}

// RFC 7748, section 5. Nettle does not need it, but the methods change their argument so.
void prune(const ByteRange& scalar) {
  scalar.front() &= 0xf8;
  scalar.back() = (scalar.back() & 0x7f) | 0x40;
}

Array* newArray(Thread& thread, BasicType type, size_t length) {
  return leavePending(allocateArray(thread, primitiveArrayClass(type), static_cast<int32_t>(length)));
}

Object* publicKey(Thread& thread, Object* operations, Array* key) {
  const ByteRange scalar(key);
  auto* prime = curvePrime.of<Object>(parametersOf.of<Object>(operations));
  const Hogweed* library = libraryFor(operations, scalar);
  if (library == nullptr || magnitudeOf.of(prime) == nullptr || signOf.in<int32_t>(prime) == nullptr) return nullptr;
  prune(scalar);
  Coordinate u{};
  library->curve25519_mul_g(u.data(), scalar.data());

  size_t bytes = u.size();
  while (bytes != 0 && u[bytes - 1] == 0) bytes--;
  Array* magnitude = newArray(thread, BasicType::Int, (bytes + 3) / 4);
  Object* number = magnitude == nullptr ? nullptr : leavePending(allocateInstance(thread, prime->type()));
  if (number == nullptr) return nullptr;
  const Elements<uint32_t> ints(magnitude);
  for (size_t i = 0; i < bytes; i++) ints[ints.size() - 1 - (i / 4)] |= uint32_t{u[i]} << (i % 4 * 8);
  *signOf.in<int32_t>(number) = bytes != 0 ? 1 : 0;
  magnitudeOf.set(*number, magnitude);
  std::atomic_thread_fence(std::memory_order_release);  // the fields are final
  return number;
}

Array* sharedSecret(Thread& thread, Object* operations, Array* key, Object* point) {
  const ByteRange scalar(key);
  const auto* sign = signOf.in<int32_t>(point);
  const Elements<uint32_t> ints(magnitudeOf.of(point));
  Coordinate u{};
  if (sign == nullptr || *sign < 0 || !ints || ints.size_bytes() > u.size()) return nullptr;
  for (size_t i = 0; i < ints.size_bytes(); i++)
    u[i] = static_cast<uint8_t>(ints[ints.size() - 1 - (i / 4)] >> (i % 4 * 8));
  // Nettle would drop the top bit, where the method reduces.
  const Hogweed* library = u.back() <= INT8_MAX ? libraryFor(operations, scalar) : nullptr;
  Array* secret = library == nullptr ? nullptr : newArray(thread, BasicType::Byte, u.size());
  if (secret == nullptr) return nullptr;
  prune(scalar);
  library->curve25519_mul(secret->data<uint8_t>(), scalar.data(), u.data());
  return secret;
}

}  // namespace
}  // namespace x25519

std::span<const Leaf> x25519Rows() {
  using namespace x25519;
  static const std::array rows{
      framed<publicKey>(operationsClass, "computePublic", "([B)Ljava/math/BigInteger;"),
      framed<sharedSecret>(operationsClass, "encodedPointMultiply", "([BLjava/math/BigInteger;)[B"),
  };
  return rows;
}

}  // namespace thresher::leaves
