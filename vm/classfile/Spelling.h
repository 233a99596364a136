// Which texts are legal names and descriptors (JVMS 4.2, 4.3, 4.4.7). `major` is the class file's version: before
// Java 5 names were the language's identifiers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace thresher {

bool isModifiedUtf8(std::string_view text, uint16_t major);

// What a Class constant may hold: an internal name or an array's descriptor.
bool isClassName(std::string_view text, uint16_t major);
bool isFieldName(std::string_view text, uint16_t major);
bool isMethodName(std::string_view text, uint16_t major);

bool isFieldDescriptor(std::string_view text, uint16_t major);
// The slots that the parameters take, or nothing if the text is not a method descriptor.
std::optional<unsigned> parameterSlots(std::string_view text, uint16_t major);

}  // namespace thresher
