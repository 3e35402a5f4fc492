// Which functions of a file mention which, and which of them may lead to a launch.
#pragma once

#include "frontend/host/UnparsedCode.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class Decl;
class DeclContext;
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace gpuproof::frontend::host {

using Function = const clang::FunctionDecl *;

/// The declaration that stands for all those of a function: its definition, if there is one.
Function representativeOf(Function function);
bool isKernel(Function function);
/// Whether it comes from the compiler, the system's headers or the built-in ones.
bool isOfLibrary(const clang::Decl &decl);

/// What a piece of code mentions, outside the bodies of its lambdas.
struct Mentions {
  llvm::SetVector<Function> functions;
  llvm::SetVector<const clang::VarDecl *> variables;
  /// The variables that are used otherwise than by reading their value.
  llvm::DenseSet<const clang::VarDecl *> exposed;
  llvm::SmallVector<const clang::Decl *, 0> declarations;
  /// Whether it launches a kernel or calls through a pointer.
  bool mayLaunch = false;
  bool hasJump = false;
};

class CallGraph {
public:
  CallGraph(const clang::DeclContext &unit, UnparsedCode &unparsed);

  const UnparsedCode &unparsed;

  static Mentions mentionsOf(const clang::Stmt &code);
  const Mentions &mentionsOf(Function function) const { return functions.find(function)->second; }

  /// Whether its body is there, and is what the host's compiler sees.
  bool isReadable(Function function) const;
  /// Whether its tree may lack some of its code.
  bool hasUnparsedCode(Function function) const { return lapsed.contains(function); }
  /// The text of the `omp parallel` that stands before the statement, which Clang ignores, or null.
  const char *parallelDirectiveOf(Function function, const clang::Stmt &statement) const;
  /// The user's functions that code with these words may call.
  llvm::SmallVector<Function> functionsNamed(const llvm::StringSet<> &words) const;
  bool mayLaunch(Function function) const { return launching.contains(function); }
  bool mayLaunch(const clang::Stmt &code);
  /// Whether the global variable surely keeps the value that it starts with.
  bool neverChanges(const clang::VarDecl &variable) const;

  /// The functions that may launch, and that something other than a call in this file may start.
  /// A kernel is among them if the device or the initialiser of a global mentions it.
  llvm::SetVector<Function> entries() const;
  /// The host functions that mention `kernel`, then those that mention one of these, and so on.
  std::vector<llvm::SmallVector<Function>> usersByDistance(Function kernel) const;
  bool definesMain() const { return hasMain; }
  /// The global variables that hold their initial values when `main` starts.
  llvm::SmallVector<const clang::VarDecl *> globalsAtStart() const;

private:
  void visit(const clang::Decl &decl);
  void addFunction(Function function);
  void addGlobal(const clang::VarDecl &variable);
  void follow(const Mentions &mentions);
  void mentionByName(Function function);
  void mentionByName(const clang::VarDecl &variable);
  void findLaunching();

  llvm::MapVector<Function, Mentions> functions;
  llvm::DenseMap<Function, llvm::SmallVector<Function, 2>> users;
  llvm::SetVector<const clang::VarDecl *> globals;
  llvm::DenseSet<const clang::Decl *> visited;
  std::vector<const clang::Decl *> pending;
  llvm::DenseSet<Function> unreadable;
  llvm::DenseSet<Function> lapsed;
  llvm::DenseSet<Function> parallel;
  llvm::DenseSet<Function> launching;
  llvm::SetVector<Function> usedByGlobals;
  llvm::DenseSet<const clang::VarDecl *> exposed;
  llvm::DenseSet<const clang::VarDecl *> exposedByGlobals;
  llvm::DenseMap<const clang::Stmt *, bool> launchingCode;
  bool hasMain = false;
};

} // namespace gpuproof::frontend::host
