// The fields of the IR's and the verifier's structures, found by reflection.
//
// No list of fields is kept by hand, so a new field cannot be left out of a cache key.
#pragma once

#include "result/Result.h"

#include <boost/pfr/core.hpp>

namespace gpuproof::engine {

template <typename T>
concept Record = std::is_aggregate_v<T> && !std::ranges::range<T>;

template <Record T, typename Visit> void forEachField(T &record, const Visit &visit) {
  boost::pfr::for_each_field(record, [&](auto &field) { visit(field); });
}

template <typename Visit> void forEachField(result::Sentence &sentence, const Visit &visit) {
  auto &[before, line, after] = sentence;
  visit(before);
  visit(line);
  visit(after);
}

} // namespace gpuproof::engine
