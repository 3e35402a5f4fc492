// What a source asks of the preprocessor, in whichever branch.
//
// The layer cannot link a real preprocessor, so this errs towards too much.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace gpuproof::layer {

struct Inclusion {
  /// As it is written: in quotes, in angle brackets, or made by macros.
  std::string operand;
  /// `#include_next` passes over the first file of the name.
  bool isNext = false;
};

/// Gathers the directives of all files of a unit.
class Directives {
public:
  /// Returns what the text includes.
  std::vector<Inclusion> scan(std::string_view text);

  /// Takes `NAME` or `NAME=VALUE`, as `-D` does.
  void defineByOption(std::string_view definition);

  /// The names of files that the operand may stand for, under the definitions seen so far. A macro
  /// with parameters is taken to put its argument in quotes.
  std::set<std::string> expand(std::string_view operand) const;

  /// The names that a compiler's own macros could have, and whose values matter: those that
  /// conditions depend on, and any such as `__NAME` that the unit does not define.
  std::set<std::string> testedNames() const;

private:
  std::set<std::string> expand(std::string_view text, unsigned depth) const;

  std::map<std::string, std::set<std::string>, std::less<>> definitions;
  std::set<std::string> definedByOptions;
  std::set<std::string> tested;
  /// Those such as `__NAME`, wherever they stand.
  std::set<std::string> mentioned;
};

} // namespace gpuproof::layer
