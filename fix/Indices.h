// The guards and the conversions to 64 bits that might cure a fault of an index.
#pragma once

#include "fix/EditVerifier.h"

namespace gpuproof::fix {

/// Whether it is a replayed access past an end, which a test against an argument may cure.
bool isPastEnd(const result::Finding &finding);
bool isOverflow(const result::Finding &finding);
inline bool isIndexFault(const result::Finding &finding) {
  return isPastEnd(finding) || isOverflow(finding);
}

struct Guard {
  /// It cures nothing yet.
  report::Fix fix;
  /// The same guard, but it lets one more index pass.
  Edits loosened;
};

/// A few, the likeliest first. They are in the kernel's own body. `variables` are the arguments
/// that are no constants.
std::vector<Guard> guardsFor(const result::Finding &access, llvm::ArrayRef<std::string> variables,
                             const frontend::Translation &translation);

/// Makes arithmetic 64 bits wide, and the variables that hold its results.
class Widening {
public:
  explicit Widening(ir::Language language);

  /// Adds the operation at `position`. Returns false if that takes no further edit.
  bool add(const Position &position, const frontend::Integers &integers);

  /// It cures nothing yet.
  report::Fix toFix() const;

private:
  std::string type;
  std::set<Edit> edits;
  std::vector<std::string> variables;
};

} // namespace gpuproof::fix
