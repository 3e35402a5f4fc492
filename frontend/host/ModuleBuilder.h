// Gives declarations their symbols, and imports each one that is asked for.
#pragma once

#include "frontend/host/Declarations.h"
#include "frontend/host/Types.h"
#include "frontend/host/UnparsedCode.h"
#include "host/Module.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <functional>

namespace gpuproof::frontend {

class ModuleBuilder {
public:
  ModuleBuilder(clang::Sema &sema, UnparsedCode &unparsed, const llvm::StringSet<> &deviceUses,
                bool lacksOwnHeader);

  host::Module build() &&;

  host::SymbolId symbolOf(const clang::FunctionDecl *function);
  host::SymbolId symbolOf(const clang::VarDecl &variable);
  /// A function of a library that no declaration stands for.
  host::SymbolId libraryFunction(llvm::StringRef name);
  /// A function of the importer's own making, whose code is made later.
  host::SymbolId addHelper(clang::SourceLocation location, std::function<host::Code()> makeCode);
  /// A string literal that is one short word, as those are which choose a mode or name a kernel.
  std::optional<host::SymbolId> wordOf(const clang::StringLiteral &literal);
  /// A constant that stands for every other string literal.
  host::SymbolId unknownText();
  /// A byte that starts as 0.
  host::SymbolId addFlag(const clang::VarDecl &guarded);
  /// The table of a class's virtual functions, if `virtualFunctionsOf` gives one.
  std::optional<host::SymbolId> tableOf(const clang::CXXRecordDecl &record);
  /// Whether the compiler works out the variable's initial value.
  bool hasImage(const clang::VarDecl &variable);
  /// Empty unless it is a class of a library.
  std::optional<host::RecordId> recordOf(clang::QualType type);
  host::PositionId positionOf(clang::SourceLocation location);

  /// The user's functions and globals that code with this word may mean.
  llvm::ArrayRef<const clang::NamedDecl *> declarationsNamed(llvm::StringRef word) const;
  /// The user's operators, but for those of lambdas, which are reached through their variables.
  llvm::ArrayRef<const clang::NamedDecl *> operators() const { return declarationsNamed(""); }

  clang::Sema &sema;
  clang::ASTContext &ast;
  UnparsedCode &unparsed;
  const bool lacksOwnHeader;
  host::Module module;

private:
  host::Symbol describe(const clang::FunctionDecl &function);
  void defineVariable(host::SymbolId id, const clang::VarDecl &definition);

  const llvm::StringSet<> &deviceUses;
  const bool findsKernelsByName;
  llvm::DenseMap<const clang::Decl *, host::SymbolId> symbols;
  llvm::StringMap<host::SymbolId> libraryFunctions;
  llvm::DenseMap<const clang::Decl *, host::RecordId> records;
  llvm::StringMap<llvm::SmallVector<const clang::NamedDecl *, 1>> named;
  llvm::DenseMap<std::pair<clang::FileID, unsigned>, host::PositionId> positions;
  std::optional<host::SymbolId> text;
  llvm::StringMap<host::SymbolId> words;
  std::deque<std::function<void()>> pending;
};

/// With no template arguments or inline namespaces.
std::string libraryNameOf(const clang::NamedDecl &decl);
/// Whether the class, a part of it or a template argument of one is the program's.
bool involvesOwnClass(const clang::CXXRecordDecl &record);
/// All that the models need to know of a library's function.
host::LibraryFunction describeLibraryFunction(ModuleBuilder &builder,
                                              const clang::FunctionDecl &function);
/// Empty if some part of the value cannot be put into bytes.
std::optional<host::Image> imageOf(ModuleBuilder &builder, const clang::VarDecl &definition);

} // namespace gpuproof::frontend
