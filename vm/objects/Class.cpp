#include "vm/objects/Class.h"

#include <algorithm>

#include "vm/objects/ClassDetails.h"
#include "vm/objects/ConstantPool.h"
#include "vm/objects/Names.h"

namespace thresher {
namespace {

constexpr Selection endOfSelections{nullptr, nullptr, nullptr};

std::atomic<uint64_t> classesMade{0};
std::atomic<uint64_t> classesDestroyed{0};
std::atomic<uint64_t> bytesMade{0};
std::atomic<uint64_t> bytesDestroyed{0};

}  // namespace

Class::Class() : details(std::make_unique<Details>()) {
  for (auto& bucket : selections) bucket.store(&endOfSelections, std::memory_order_relaxed);
}

Class::Class(std::shared_ptr<const ClassFile> parsed) : Class() {
  pool = std::make_unique<ConstantPool>(*this, std::move(parsed));
  file = pool->file.get();
  details->methodIndex.build(file->methods);
  details->fieldIndex.build(file->fields);
  classesMade++;
  bytesMade += file->size;
}

Class::~Class() {
  if (file == nullptr) return;
  const ConstantPool* first = pool.get();
  while (first->former != nullptr) first = first->former.get();
  classesDestroyed++;
  bytesDestroyed += first->file->size;
}

ClassCounts classCounts() { return {classesMade, classesDestroyed, bytesMade, bytesDestroyed}; }

size_t Class::placeOfDisplaced(const Class& interface) const {
  constexpr uint32_t goldenRatio = 0x9E3779B9;
  const uint32_t hash = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(&interface) / alignof(Class)) * goldenRatio;
  const size_t mask = displacedInterfaces.size() - 1;
  size_t place = uint64_t{hash} * displacedInterfaces.size() >> 32;
  while (displacedInterfaces[place] != &interface && displacedInterfaces[place] != nullptr) place = (place + 1) & mask;
  return place;
}

bool Class::searchSupertypes(const Class& other) const {
  if (this == &other) return true;
  if (other.isArray()) return isArray() && component->isSubtypeOf(*other.component);
  if (other.isInterface()) {
    if (supertypes[other.slot] == &other) return true;
    return !displacedInterfaces.empty() && displacedInterfaces[placeOfDisplaced(other)] != nullptr;
  }
  if (other.slot < displaySize) return false;
  const Class* ancestor = super;
  while (ancestor != nullptr && ancestor != &other) ancestor = ancestor->super;
  return ancestor != nullptr;
}

Method* Class::findMethod(const Symbol* name, const Symbol* descriptor) const {
  if (file == nullptr) return nullptr;
  const auto index = details->methodIndex.find(file->methods, name, descriptor);
  return index ? methods[*index] : nullptr;
}

Method* Class::findMethod(std::string_view name, std::string_view descriptor) const {
  SymbolOwner symbols;
  const Symbol* nameSymbol = symbols.find(name);
  const Symbol* descriptorSymbol = symbols.find(descriptor);
  return nameSymbol == nullptr || descriptorSymbol == nullptr ? nullptr : findMethod(nameSymbol, descriptorSymbol);
}

Field* Class::findField(const Symbol* name, const Symbol* descriptor) {
  if (file == nullptr) return nullptr;
  const auto index = details->fieldIndex.find(file->fields, name, descriptor);
  return index ? &fields[*index] : nullptr;
}

Field* Class::findField(std::string_view name) {
  const auto found = std::ranges::find(fields, name, [](const Field& field) { return field.name()->text(); });
  return found == fields.end() ? nullptr : &*found;
}

std::string Class::externalName() const {
  std::string text = withDots(name->text());
  if (innermostElement().isHidden) text[text.rfind('+')] = '/';
  return text;
}

std::string_view Class::packageName() const { return packageOf(innermostElement().name->text()); }

bool Class::inSamePackageAs(const Class& other) const { return details->package == other.details->package; }

const Class& Class::innermostElement() const {
  const Class* element = this;
  while (element->isArray()) element = element->component;
  return *element;
}

Object* Class::protectionDomain() const { return library::Class_protectionDomain.get(*mirror); }

Attributes Class::attributes() const { return file == nullptr ? Attributes() : attributesOf(*file, file->attributes); }

bool Class::isRecord() const {
  return file != nullptr && file->recordComponents && is(acc::Final) && super->name->text() == "java/lang/Record";
}

const FieldInfo& Field::declaration() const { return holder->file->fields[this - holder->fields.data()]; }

Attributes Field::attributes() const { return attributesOf(*holder->file, declaration().attributes); }

bool Field::isTrustedFinal() const {
  return is(acc::Final) && (is(acc::Static) || holder->isHidden || holder->isRecord());
}

}  // namespace thresher
