// Cuts the text of inline PTX into statements.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace gpuproof::frontend::ptx {

using Words = llvm::SmallVector<llvm::StringRef, 4>;

/// What a modifier such as `s32` or `f16x2` says.
struct Type {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float };
  Kind kind;
  unsigned width;

  bool isSigned() const { return kind == Kind::Signed; }
  bool isInteger() const { return kind != Kind::Float; }
};

std::optional<Type> typeNamed(llvm::StringRef modifier);

struct Statement {
  enum class Kind : uint8_t { Instruction, Label, OpenScope, CloseScope };
  Kind kind;
  /// With its modifiers, as in `add.cc.u32`. Of a label, its name.
  llvm::StringRef opcode = {};
  /// The predicate under which it runs, such as `!p`, if any.
  llvm::StringRef guard = {};
  Words modifiers = {};
  Words operands = {};

  llvm::StringRef name() const { return opcode.split('.').first; }
  bool has(llvm::StringRef modifier) const;
  /// Whether each modifier is one of these, a type or a hint for a cache.
  bool hasOnly(llvm::ArrayRef<llvm::StringRef> allowed) const;
  llvm::SmallVector<Type, 2> types() const;
};

/// Drops comments, and LLVM's escapes other than the `$0` of an operand.
std::string clean(llvm::StringRef text);

/// The statements point into the text, which has been cleaned.
std::vector<Statement> parse(llvm::StringRef text);

/// The registers of `{a, b}` or `a|b`, or the one that stands alone.
Words partsOf(llvm::StringRef operand);

} // namespace gpuproof::frontend::ptx
