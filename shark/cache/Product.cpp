#include "shark/cache/Product.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <type_traits>

namespace thresher::shark {
namespace {

// Each vector at one go.
template <class Archive, class... T>
  requires(std::has_unique_object_representations_v<T> && ...)
void transferFlat(Archive& archive, std::vector<T>&... vectors) {
  const auto transfer = [&](auto& items) {
    auto count = static_cast<uint32_t>(items.size());
    archive(count);
    items.resize(count);
    archive(cereal::binary_data(items.data(), count * sizeof(items[0])));
  };
  (transfer(vectors), ...);
}

template <class Archive>
void transferRecord(Archive& archive, Record& record) {
  transferFlat(archive, record.exchanges, record.habits);
  archive(record.texts, record.evidence, record.slotCount);
}

template <class Archive>
void transferProduct(Archive& archive, Product& product) {
  Exits& exits = product.exits;
  archive(product.image, product.linksFrame, product.nodeCount, product.wrongGuesses, product.profile);
  transferFlat(archive, product.loaded, product.positions, exits.list, exits.frames, exits.values, exits.objects,
               exits.fields, exits.constants);
}

}  // namespace

std::string encodeEntry(const Record& record, const Product& product) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  transferRecord(archive, const_cast<Record&>(record));
  transferProduct(archive, const_cast<Product&>(product));
  return std::move(stream).str();
}

Record EntryReader::readRecord() {
  Record record;
  cereal::BinaryInputArchive archive(stream_);
  transferRecord(archive, record);
  return record;
}

Product EntryReader::readProduct() {
  Product product;
  cereal::BinaryInputArchive archive(stream_);
  transferProduct(archive, product);
  return product;
}

}  // namespace thresher::shark
