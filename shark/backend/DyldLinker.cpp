// Links with RuntimeDyld, LLVM's older linker, on the targets that JITLink does not know. It does not say where it
// writes addresses, so the object is linked twice, at made-up ones, and the results are compared.
#include <llvm/ExecutionEngine/RTDyldMemoryManager.h>
#include <llvm/Object/ObjectFile.h>

#include <algorithm>
#include <string>
#include <vector>

#include "shark/backend/Linker.h"

namespace thresher::shark {
namespace {

// In the second link the image moves by one step, and function number n by 2n + 3 steps, so how far a word has moved
// says what it holds. A step changes every byte that it can, so that half an address is never taken for a whole one. It
// leaves the low two bytes alone, since MIPS adds those to a word that holds the rest.
constexpr uint64_t dyldStep = 0x0101'0101'0101'0000;
constexpr uint64_t firstImageAddress = 0x1'0000;
constexpr uint64_t firstFunctionAddress = 0x4000'0000;
constexpr size_t mostFunctions = 120;  // so that the steps fit in a byte

class DyldLink final : public llvm::RTDyldMemoryManager {
 public:
  DyldLink(WordFormat word, uint64_t step, std::vector<std::string>& functions)
      : word_(word), step_(step), functions_(functions) {}

  llvm::Expected<Image> run(const llvm::object::ObjectFile& file, llvm::StringRef symbol) {
    const uint64_t base = word_.truncate(firstImageAddress + step_);
    llvm::RuntimeDyld linker(*this, *this);
    const auto loaded = linker.loadObject(file);
    if (!linker.hasError()) {
      for (const Section& section : sections_) linker.mapSectionAddress(section.words.data(), base + section.offset);
      linker.resolveRelocations();
    }
    if (linker.hasError()) return llvm::createStringError(linker.getErrorString());
    if (isOveraligned_) return llvm::createStringError("the code needs too strict an alignment");
    Image image{std::vector<uint8_t>(size_), static_cast<uint32_t>(linker.getSymbol(symbol).getAddress() - base)};
    for (const Section& section : sections_) {
      std::copy_n(reinterpret_cast<const uint8_t*>(section.words.data()), section.size,
                  image.bytes.data() + section.offset);
      if (!section.isUnwindTable) continue;
      image.unwindOffset = section.offset;
      image.unwindSize = section.size;
    }
    return image;
  }

  uint8_t* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned /*id*/, llvm::StringRef /*name*/) override {
    return take(size, alignment);
  }

  uint8_t* allocateDataSection(uintptr_t size, unsigned alignment, unsigned /*id*/, llvm::StringRef name,
                               bool /*isReadOnly*/) override {
    uint8_t* start = take(size, alignment);
    sections_.back().isUnwindTable = name == ".eh_frame";
    return start;
  }

  uint64_t getSymbolAddress(const std::string& name) override {
    const size_t number = std::ranges::find(functions_, name) - functions_.begin();
    if (number == functions_.size()) functions_.push_back(name);
    return word_.truncate(firstFunctionAddress + (((2 * number) + 3) * step_));
  }

  void registerEHFrames(uint8_t* /*start*/, uint64_t /*address*/, size_t /*size*/) override {}
  bool finalizeMemory(std::string* /*error*/) override { return false; }

 private:
  struct Section {
    std::vector<uint64_t> words;  // RuntimeDyld aligns its stubs by their address here
    size_t size;
    size_t offset;
    bool isUnwindTable = false;
  };

  uint8_t* take(size_t size, unsigned alignment) {
    isOveraligned_ |= alignment > Image::alignment;
    const size_t offset = llvm::alignTo(size_, std::max<size_t>(alignment, sizeof(uint64_t)));
    size_ = offset + size;
    sections_.push_back({std::vector<uint64_t>((size / sizeof(uint64_t)) + 1), size, offset});
    return reinterpret_cast<uint8_t*>(sections_.back().words.data());
  }

  WordFormat word_;
  uint64_t step_;
  std::vector<std::string>& functions_;
  std::vector<Section> sections_;
  size_t size_ = 0;
  bool isOveraligned_ = false;
};

// Makes a fixup of each word that differs in `moved`, and takes the made-up address out of it.
llvm::Error findFixups(Image& image, const Image& moved, WordFormat word, const std::vector<std::string>& functions) {
  if (functions.size() > mostFunctions) return llvm::createStringError("the code calls too many library functions");
  for (uint32_t offset = 0; offset < image.bytes.size();) {
    uint8_t* place = &image.bytes[offset];
    const bool fits = offset + word.size <= image.bytes.size();
    const uint64_t difference = fits ? word.truncate(word.read(&moved.bytes[offset]) - word.read(place)) : 0;
    const uint64_t steps = (difference >> 16) & 0xff;
    if (steps == 0 || steps / 2 > functions.size() || difference != word.truncate(steps * dyldStep)) {
      if (*place != moved.bytes[offset++]) return llvm::createStringError("the code holds part of an address");
      continue;
    }
    Fixup fixup{offset};
    uint64_t address = firstImageAddress;
    if (steps > 1) {
      const bool isDistance = steps % 2 == 0;
      fixup = {offset, isDistance ? Fixup::Kind::Distance : Fixup::Kind::Function, functions[(steps / 2) - 1]};
      address = firstFunctionAddress - (isDistance ? firstImageAddress : 0);
    }
    word.write(place, word.read(place) - address);
    image.fixups.push_back(std::move(fixup));
    offset += word.size;
  }
  return llvm::Error::success();
}

class DyldLinker final : public Linker {
 public:
  llvm::Expected<Image> link(llvm::StringRef object, llvm::StringRef symbol) override {
    auto opened = llvm::object::ObjectFile::createObjectFile({object, symbol});
    if (!opened) return opened.takeError();
    const llvm::object::ObjectFile& file = **opened;
    const WordFormat word{file.getBytesInAddress(),
                          file.isLittleEndian() ? llvm::endianness::little : llvm::endianness::big};
    std::vector<std::string> functions;
    llvm::Expected<Image> image = DyldLink(word, 0, functions).run(file, symbol);
    if (!image || llvm::all_of(file.sections(), [](const auto& section) { return section.relocations().empty(); }))
      return image;
    llvm::Expected<Image> moved = DyldLink(word, dyldStep, functions).run(file, symbol);
    if (!moved) return moved;
    if (llvm::Error error = findFixups(*image, *moved, word, functions)) return error;
    return image;
  }
};

}  // namespace

std::unique_ptr<Linker> createDyldLinker() { return std::make_unique<DyldLinker>(); }

}  // namespace thresher::shark
