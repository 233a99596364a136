#include "runtime/reflection/Annotations.h"

#include <algorithm>

#include "vm/allocation/Allocation.h"
#include "vm/classfile/AnnotationIndexes.h"
#include "vm/loading/Loader.h"
#include "vm/objects/ClassDetails.h"

namespace thresher {
namespace {

// 0, which the library refuses, for a constant that no annotation can hold, or once the indexes have run out.
uint16_t reflectedIndexOf(Class& holder, const Constants& constants, uint16_t index) {
  if (index >= constants.size()) return 0;
  const Constant wanted = constants[index];
  if (wanted.tag < ConstantTag::Utf8 || wanted.tag > ConstantTag::Double) return 0;
  const auto isSame = [&](const Constant& each) {
    return each.tag == wanted.tag &&
           (wanted.tag == ConstantTag::Utf8 ? each.symbol == wanted.symbol : each.bits == wanted.bits);
  };
  const Constants& first = firstVersionOf(holder).file->constants;
  if (index < first.size() && isSame(first[index])) return index;
  const std::scoped_lock guard(classLock());
  std::vector<Constant>& later = holder.details->changeExtras().laterConstants;
  const size_t place = std::ranges::find_if(later, isSame) - later.begin();
  if (first.size() + place > UINT16_MAX) return 0;
  if (place == later.size()) later.push_back(wanted);
  return static_cast<uint16_t>(first.size() + place);
}

}  // namespace

Result<Array*> annotationBytes(Thread& thread, Class& holder, const Attributes& attributes, Bytes Attributes::* kind) {
  const Bytes attribute = attributes.*kind;
  if (attribute.data() == nullptr) return nullptr;
  Array* array =
      TRY(allocateArray(thread, primitiveArrayClass(BasicType::Byte), static_cast<int32_t>(attribute.size())));
  std::ranges::copy(attribute, array->data<uint8_t>());
  if (attributes.file != firstVersionOf(holder).file.get()) {
    renumberAnnotations({array->data<uint8_t>(), attribute.size()}, kind,
                        [&](uint16_t index) { return reflectedIndexOf(holder, attributes.file->constants, index); });
  }
  return array;
}

ConstantPool& firstVersionOf(const Class& type) {
  ConstantPool* first = type.details->extras().firstVersion;
  return first != nullptr ? *first : *type.pool;
}

size_t reflectedConstantCount(const Class& type) {
  const std::scoped_lock guard(classLock());
  return firstVersionOf(type).file->constants.size() + type.details->extras().laterConstants.size();
}

Constant reflectedConstant(const Class& type, size_t index) {
  const Constants& first = firstVersionOf(type).file->constants;
  if (index < first.size()) return first[index];
  const std::scoped_lock guard(classLock());
  const std::vector<Constant>& later = type.details->extras().laterConstants;
  return later[index - first.size()];
}

}  // namespace thresher
