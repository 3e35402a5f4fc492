// The fields of the IR's and the verifier's structures, found by reflection.
//
// No list of fields is kept by hand, so a new field cannot be left out of a cache key.
#pragma once

#include <boost/pfr/core.hpp>

#include <ranges>

namespace gpuproof::engine {

template <typename T>
concept Record = std::is_aggregate_v<T> && !std::ranges::range<T>;

template <Record T, typename Visit> void forEachField(T &record, const Visit &visit) {
  boost::pfr::for_each_field(record, [&](auto &field) { visit(field); });
}

} // namespace gpuproof::engine
