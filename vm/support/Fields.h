// Gives generic code the fields of a plain struct, so that what hashes or encodes one has no list of its own to forget
// a field in.
#pragma once

#include <cstddef>
#include <type_traits>

namespace thresher {

namespace fields {

struct Any {
  template <class T>
  operator T() const;
};

template <class T, class... Given>
consteval size_t countOf() {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): no object is made
  if constexpr (requires { T{Given()..., Any()}; }) {
    return countOf<T, Given..., Any>();
  } else {
    return sizeof...(Given);
  }
}

}  // namespace fields

// Calls `visit` with each field in turn. The struct is an aggregate with no base.
template <class T, class Visit>
void forEachField(T& object, Visit&& visit) {
  constexpr size_t count = fields::countOf<std::remove_const_t<T>>();
  static_assert(count >= 1 && count <= 16);
  const auto visitAll = [&](auto&... each) { (visit(each), ...); };
#define FIELDS(number, ...)          \
  if constexpr (count == (number)) { \
    auto& [__VA_ARGS__] = object;    \
    visitAll(__VA_ARGS__);           \
  }
  FIELDS(1, a)
  FIELDS(2, a, b)
  FIELDS(3, a, b, c)
  FIELDS(4, a, b, c, d)
  FIELDS(5, a, b, c, d, e)
  FIELDS(6, a, b, c, d, e, f)
  FIELDS(7, a, b, c, d, e, f, g)
  FIELDS(8, a, b, c, d, e, f, g, h)
  FIELDS(9, a, b, c, d, e, f, g, h, i)
  FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
#undef FIELDS
}

}  // namespace thresher
