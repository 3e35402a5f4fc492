// Arranges generated code by its `#line` directives, so that a report can quote it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <string>

namespace gpuproof::engine {

class PresumedTexts {
public:
  void add(const std::string &path, const std::string &text);

  /// By the name that positions have. A line that different code claims is left empty, since a
  /// position does not say which of them it means.
  std::map<std::string, std::string> finish() const;

private:
  /// The code of each line of each file. Empty for a line that is claimed twice.
  std::map<std::string, std::map<unsigned, std::optional<std::string>>> files;
};

} // namespace gpuproof::engine
