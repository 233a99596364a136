// An array that owns its elements, and whose length is chosen when it is made. It takes one word where a vector takes
// three, which counts in metadata, where most lists are empty or short. The length stands in front of the elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <ranges>
#include <utility>

namespace thresher {

template <class T>
class FixedArray {
 public:
  FixedArray() = default;
  explicit FixedArray(size_t length) : elements_(allocate(length)) {
    std::uninitialized_value_construct_n(elements_, length);
  }
  static FixedArray copyOf(const std::ranges::sized_range auto& values) {
    FixedArray copy;
    copy.elements_ = allocate(std::ranges::size(values));
    std::uninitialized_copy(std::ranges::begin(values), std::ranges::end(values), copy.elements_);
    return copy;
  }
  FixedArray(FixedArray&& other) noexcept : elements_(std::exchange(other.elements_, nullptr)) {}
  FixedArray& operator=(FixedArray&& other) noexcept {
    FixedArray taken(std::move(other));
    std::swap(elements_, taken.elements_);
    return *this;
  }
  ~FixedArray() {
    if (empty()) return;
    std::destroy(begin(), end());
    ::operator delete(header());
  }

  [[nodiscard]] bool empty() const { return elements_ == nullptr; }
  [[nodiscard]] size_t size() const { return empty() ? 0 : *header(); }

  T* data() { return elements_; }
  T* begin() { return elements_; }
  T* end() { return elements_ + size(); }
  T& operator[](size_t index) { return elements_[index]; }
  [[nodiscard]] const T* data() const { return elements_; }
  [[nodiscard]] const T* begin() const { return elements_; }
  [[nodiscard]] const T* end() const { return elements_ + size(); }
  const T& operator[](size_t index) const { return elements_[index]; }

 private:
  using Length = uint32_t;

  static constexpr size_t headerBytes() { return std::max(sizeof(Length), alignof(T)); }

  static T* allocate(size_t length) {
    if (length == 0) return nullptr;
    auto* memory = static_cast<char*>(::operator new(headerBytes() + (length * sizeof(T))));
    new (memory) Length(length);
    return reinterpret_cast<T*>(memory + headerBytes());
  }

  [[nodiscard]] Length* header() const {
    return reinterpret_cast<Length*>(reinterpret_cast<char*>(elements_) - headerBytes());
  }

  T* elements_ = nullptr;
};

}  // namespace thresher
