#include "shark/cache/CompiledMethod.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/string.hpp>
#include <type_traits>

#include "vm/support/Fields.h"

namespace thresher::shark {
namespace {

// Writes a value or reads it: a struct field by field, and a vector of plain numbers at one go.
template <class Archive, class T>
void transfer(Archive& archive, T& value) {
  if constexpr (requires { requires std::is_same_v<T, std::vector<typename T::value_type>>; }) {
    auto count = static_cast<uint32_t>(value.size());
    archive(count);
    value.resize(count);
    if constexpr (std::has_unique_object_representations_v<typename T::value_type>) {
      archive(cereal::binary_data(value.data(), count * sizeof(value[0])));
    } else {
      for (auto& item : value) transfer(archive, item);
    }
  } else if constexpr (std::is_aggregate_v<T> && !std::is_same_v<T, Digest>) {
    forEachField(value, [&](auto& field) { transfer(archive, field); });
  } else {
    archive(value);
  }
}

}  // namespace

std::string encodeEntry(const Record& record, const CompiledMethod& compiled) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  transfer(archive, const_cast<Record&>(record));
  transfer(archive, const_cast<CompiledMethod&>(compiled));
  return std::move(stream).str();
}

Record EntryReader::readRecord() {
  Record record;
  cereal::BinaryInputArchive archive(stream_);
  transfer(archive, record);
  return record;
}

CompiledMethod EntryReader::readMethod() {
  CompiledMethod compiled;
  cereal::BinaryInputArchive archive(stream_);
  transfer(archive, compiled);
  return compiled;
}

}  // namespace thresher::shark
