// The JDK releases that the VM serves. settings.release is the one at hand; Library.def says how its library is spelt.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "vm/support/Settings.h"

namespace thresher {

struct Release {
  // A release's own classes, and the newest that it runs, have its number plus this for their major version.
  static constexpr uint16_t classVersionBase = 44;

  [[nodiscard]] constexpr uint16_t classVersion() const { return number + classVersionBase; }

  uint16_t number;
  int32_t jniVersion;
  bool describesMissingField;  // NoSuchFieldError gives more than its name
};

constexpr std::array releases{Release{17, 0xA0000, false}, Release{21, 0x150000, true}, Release{25, 0x180000, true}};

inline const Release& currentRelease() { return *std::ranges::find(releases, settings.release, &Release::number); }

}  // namespace thresher
