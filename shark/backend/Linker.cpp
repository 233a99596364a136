#include "shark/backend/Linker.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Object/ELFObjectFile.h>

namespace thresher::shark {

std::optional<Image> takeSelfContained(llvm::StringRef object, llvm::StringRef symbol) {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createELFObjectFile({object, symbol}));
  std::optional<llvm::object::SectionRef> text;
  for (const llvm::object::ELFSectionRef section : file->sections()) {
    if (!section.relocations().empty()) return std::nullopt;
    if ((section.getFlags() & llvm::ELF::SHF_ALLOC) == 0 || section.getSize() == 0) continue;
    if (text || !section.isText() || section.getAlignment() > Image::alignment) return std::nullopt;
    text = section;
  }
  for (const llvm::object::SymbolRef each : file->symbols()) {
    if (!text || llvm::cantFail(each.getName()) != symbol) continue;
    const llvm::StringRef code = llvm::cantFail(text->getContents());
    return Image{{code.bytes_begin(), code.bytes_end()}, static_cast<uint32_t>(llvm::cantFail(each.getValue()))};
  }
  return std::nullopt;
}

}  // namespace thresher::shark
