// Base64's groups with the instructions of AVX-512 that pick bits and join lanes, which compilers do not find for
// portable code. Both give the number of groups that were done. Only x86-64 has them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace thresher::leaves {

size_t encodeBase64WithAvx512(const uint8_t* from, uint8_t* to, size_t groups, const uint8_t* characters);
// `values` has one for each ASCII character, which is negative if that is invalid. It stops before such a group.
size_t decodeBase64WithAvx512(const uint8_t* from, uint8_t* to, size_t groups, const uint8_t* values);

}  // namespace thresher::leaves
