// The names of enumerators, for text that developers read.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TypeName.h"

#include <string>
#include <vector>

namespace gpuproof {

/// In snake case and indexed by value, for an enumeration whose values count up from 0.
template <typename Enum> const std::vector<std::string> &enumNames() {
  constexpr size_t MaxEnumerators = 96;
  static const auto names = []<size_t... Values>(std::index_sequence<Values...>) {
    std::vector<std::string> found;
    for (const llvm::StringRef type :
         {llvm::getTypeName<std::integral_constant<Enum, static_cast<Enum>(Values)>>()...}) {
      // The compiler spells a value that has no name as a number.
      const llvm::StringRef name = type.drop_back().rsplit(", ").second;
      if (name.starts_with("(") || llvm::isDigit(name.front()))
        return found;
      found.push_back(llvm::convertToSnakeFromCamelCase(name.rsplit("::").second));
    }
    llvm_unreachable("too many enumerators");
  }(std::make_index_sequence<MaxEnumerators>());
  return names;
}

template <typename Enum> llvm::StringRef enumName(Enum value) {
  return enumNames<Enum>()[static_cast<size_t>(value)];
}

} // namespace gpuproof
