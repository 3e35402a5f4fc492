// Rewrites the inline assembly that NVCC accepts into what Clang does.
#pragma once

#include "clang/Lex/Token.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

/// NVCC needs no second `%` before a register's name, as in `%laneid`, and no comma between
/// operands.
class AssemblySyntax {
public:
  explicit AssemblySyntax(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  /// Takes each token on its way to the parser.
  void adapt(clang::Token &token);

private:
  enum class Place : uint8_t { Outside, Qualifiers, Text, Operands };

  void escapeRegisters(clang::Token &text);

  clang::Preprocessor &preprocessor;
  Place place = Place::Outside;
  unsigned depth = 0;
  bool followsOperand = false;
  /// Put off until after a comma. The preprocessor does not own the tokens that it is given.
  clang::Token operand = {};
};

} // namespace gpuproof::frontend
