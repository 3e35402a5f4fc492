// What the formats that are JSON share.
#pragma once

#include "report/Report.h"

#include <llvm/Support/raw_ostream.h>
#include <nlohmann/json.hpp>

namespace gpuproof::report {

using Json = nlohmann::ordered_json;

template <typename Range, typename Convert> Json arrayOf(const Range &items, Convert convert) {
  Json array = Json::array();
  for (const auto &item : items)
    array.push_back(convert(item));
  return array;
}

inline Json entryJson(const BaselineEntry &entry) {
  return {{"file", entry.file},
          {"kernel", entry.kernel},
          {"kind", nameOf(entry.kind).str()},
          {"code", entry.code}};
}

/// Bytes that are not UTF-8 become U+FFFD.
inline void printDocument(const Json &document, llvm::raw_ostream &out) {
  out << document.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) << '\n';
}

} // namespace gpuproof::report
