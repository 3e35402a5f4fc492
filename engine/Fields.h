// The fields of the IR's and the verifier's structures, found by reflection.
//
// No list of fields is kept by hand, so a new field cannot be left out of a cache key.
#pragma once

#include <boost/pfr/core.hpp>

#include <algorithm>
#include <memory>
#include <ranges>
#include <variant>

namespace gpuproof::engine {

template <typename T>
concept Record = std::is_aggregate_v<T> && !std::ranges::range<T>;

template <Record T, typename Visit> void forEachField(T &record, const Visit &visit) {
  boost::pfr::for_each_field(record, [&](auto &field) { visit(field); });
}

/// Calls `visit` for each outermost part of `value` that it takes as an argument. What a shared
/// pointer holds is copied first.
template <typename T, typename Visit> void forEachPart(T &value, const Visit &visit) {
  const auto descend = [&](auto &part) { forEachPart(part, visit); };
  if constexpr (std::is_invocable_v<Visit, T &>) {
    visit(value);
  } else if constexpr (requires { value.use_count(); }) {
    auto copy = std::make_shared<std::remove_const_t<typename T::element_type>>(*value);
    descend(*copy);
    value = std::move(copy);
  } else if constexpr (std::ranges::range<T>) {
    std::ranges::for_each(value, descend);
  } else if constexpr (requires { value.has_value(); }) {
    if (value)
      descend(*value);
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    std::visit(descend, value);
  } else if constexpr (requires { value.first, value.second; }) {
    descend(value.first);
    descend(value.second);
  } else if constexpr (std::is_class_v<T>) {
    forEachField(value, descend);
  }
}

} // namespace gpuproof::engine
