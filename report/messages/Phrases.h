// The small pieces of English that all messages share.
#pragma once

#include "result/Witness.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace gpuproof::report {

/// "1 fault", "2 faults".
std::string counted(uint64_t count, llvm::StringRef noun);

/// "1st", "12th".
std::string ordinal(uint64_t number);

/// "a, b and c".
std::string listed(llvm::ArrayRef<std::string> items);

inline std::string inQuotes(const std::string &name) { return "'" + name + "'"; }

std::string toString(const result::Number &number);
/// "(1,0,0)".
std::string toString(const result::Triple &ids);
/// "a.cl:3:7", as far as it is known.
std::string toString(const Position &position);

/// Breaks text at spaces into lines of at most `width` bytes, where its words allow.
std::vector<llvm::StringRef> wrap(llvm::StringRef text, size_t width);

} // namespace gpuproof::report
