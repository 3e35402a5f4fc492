// Follows the token stream far enough to tell where functions and kernels begin and end.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace gpuproof::frontend {

/// The parser cannot answer these questions for the preprocessor, because it reads ahead, and puts
/// off the bodies of member functions.
class ScopeTracker {
public:
  enum class Event : uint8_t {
    None,
    KernelDeclared,
    BodyOpened,
    BodyClosed,
    /// A local variable has been declared both `__device__` and `__shared__`, with no storage
    /// class.
    DeviceSharedLocal,
  };

  /// What kind of statement could be inserted after the last token.
  enum class Gap : uint8_t {
    None,
    BetweenStatements,
    /// After the head of an `if` or a loop, where exactly one statement must follow.
    BeforeSubstatement,
  };

  Event advance(const clang::Token &token);

  bool isInBody() const { return !bodyBrackets.empty(); }
  Gap gap() const;
  /// Of the declaration that the last event was about.
  bool isKernel() const { return head.isKernel; }
  llvm::StringRef name() const { return head.name; }
  /// False only if the declaration is in no namespace or class of this name.
  bool mayBeIn(llvm::StringRef scope) const;

private:
  /// What has been seen of a declaration outside any function.
  struct Head {
    bool isKernel = false;
    bool hasParameters = false;
    bool isNamed = false;
    bool isInAttribute = false;
    bool isOver = false;
    unsigned depth = 0;
    /// Of template argument lists.
    int angleDepth = 0;
    llvm::StringRef name;
    /// The identifiers outside brackets.
    llvm::SmallVector<llvm::StringRef> words;
  };

  /// What has been seen of the declaration of a local variable.
  struct Local {
    bool isInAttribute = false;
    bool isDevice = false;
    bool isShared = false;
    bool hasStorageClass = false;
  };

  Event advanceInHead(const clang::Token &token);
  Event advanceInBody(const clang::Token &token);
  Event advanceInLocal(const clang::Token &token);

  Head head;
  /// The words before each open brace around the declaration.
  std::vector<llvm::SmallVector<llvm::StringRef>> scopes;
  Local local;
  llvm::SmallVector<clang::tok::TokenKind> bodyBrackets;
  clang::tok::TokenKind previous = clang::tok::unknown;
};

} // namespace gpuproof::frontend
