#include "frontend/clang/IntegerStructure.h"

#include "frontend/directives/DirectiveParser.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/MapVector.h"

namespace gpuproof::frontend {
namespace {

using clang::BinaryOperator;
using clang::Expr;
using clang::VarDecl;
using llvm::dyn_cast;

const VarDecl *variableNamedBy(const clang::Stmt &statement) {
  const auto *expression = dyn_cast<Expr>(&statement);
  const auto *name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(
      expression != nullptr ? expression->IgnoreParenImpCasts() : nullptr);
  return name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

/// Whether the meaning of the statement depends on the types of the variables that are its
/// operands.
bool fixesOperandTypes(const clang::Stmt &statement) {
  if (const auto *call = dyn_cast<clang::CallExpr>(&statement))
    return call->getDirectCallee() != nullptr && call->getDirectCallee()->isVariadic();
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(&statement))
    return unary->getOpcode() == clang::UO_AddrOf;
  return llvm::isa<clang::AsmStmt, clang::UnaryExprOrTypeTraitExpr>(statement);
}

class IntegerFinder {
public:
  explicit IntegerFinder(const clang::ASTContext &ast)
      : ast(ast), sources(ast.getSourceManager()) {}

  void visit(const clang::Stmt &statement) {
    if (const auto *declaration = dyn_cast<clang::DeclStmt>(&statement))
      for (const clang::Decl *each : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(each))
          declare(*variable);
    if (const auto *binary = dyn_cast<BinaryOperator>(&statement)) {
      if (binary->isAssignmentOp())
        define(variableNamedBy(*binary->getLHS()), *binary);
      else if (isNarrowOperation(*binary))
        operations.push_back({at(binary->getOperatorLoc()), at(firstOperandOf(*binary))});
    }
    for (const clang::Stmt *child : statement.children()) {
      if (child == nullptr)
        continue;
      if (const VarDecl *operand = variableNamedBy(*child); operand && fixesOperandTypes(statement))
        fixedTypes.insert(operand->getTypeSpecStartLoc());
      visit(*child);
    }
  }

  Integers take() {
    Integers found{.narrowOperations = std::move(operations)};
    for (auto &[declaration, variable] : variables) {
      variable.narrowType = replaceableTypeOf(*declaration);
      found.variables.push_back(std::move(variable));
    }
    return found;
  }

private:
  void declare(const VarDecl &variable) {
    // One type may serve several names, as in `int i, *p`.
    if (!variable.getType()->isIntegerType() && !variable.getType()->isDependentType()) {
      fixedTypes.insert(variable.getTypeSpecStartLoc());
      return;
    }
    variables[&variable].name = variable.getName();
    if (variable.hasInit())
      define(&variable, *variable.getInit());
  }

  void define(const VarDecl *variable, const Expr &definition) {
    const auto entry = variables.find(variable);
    if (entry == variables.end())
      return;
    const clang::CharSourceRange range = sources.getExpansionRange(definition.getSourceRange());
    entry->second.definitions.push_back({at(range.getBegin()), at(range.getEnd())});
    entry->second.dependsOnBlock |= dependsOnBlock(definition);
  }

  bool dependsOnBlock(const clang::Stmt &statement) const {
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(&statement))
      return llvm::is_contained({"blockIdx", "get_global_id", "get_group_id"},
                                name->getDecl()->getNameAsString()) ||
             variables.lookup(dyn_cast<VarDecl>(name->getDecl())).dependsOnBlock;
    if (const auto *opaque = dyn_cast<clang::OpaqueValueExpr>(&statement))
      return opaque->getSourceExpr() != nullptr && dependsOnBlock(*opaque->getSourceExpr());
    return llvm::any_of(statement.children(), [&](const clang::Stmt *child) {
      return child != nullptr && dependsOnBlock(*child);
    });
  }

  bool isNarrow(clang::QualType type) const {
    return type->isIntegerType() && ast.getTypeSize(type) < 64;
  }

  bool isNarrowOperation(const BinaryOperator &binary) const {
    return (binary.isAdditiveOp() || binary.getOpcode() == clang::BO_Mul ||
            binary.getOpcode() == clang::BO_Shl) &&
           binary.getOperatorLoc().isFileID() &&
           (binary.isTypeDependent() || isNarrow(binary.getType()));
  }

  clang::SourceLocation firstOperandOf(const BinaryOperator &binary) const {
    const auto *inner = dyn_cast<BinaryOperator>(binary.getLHS()->IgnoreParenImpCasts());
    return inner != nullptr && isNarrowOperation(*inner) ? firstOperandOf(*inner)
                                                         : binary.getLHS()->getBeginLoc();
  }

  std::optional<Words> replaceableTypeOf(const VarDecl &variable) const {
    if (!isNarrow(variable.getType()) || variable.getType()->getContainedAutoType() != nullptr ||
        variable.getTypeSourceInfo() == nullptr ||
        fixedTypes.contains(variable.getTypeSpecStartLoc()))
      return std::nullopt;
    const clang::SourceRange range =
        variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getSourceRange();
    if (range.getBegin().isMacroID() || range.getEnd().isMacroID())
      return std::nullopt;
    const llvm::StringRef text = clang::Lexer::getSourceText(
        clang::CharSourceRange::getTokenRange(range), sources, ast.getLangOpts());
    return Words{at(range.getBegin()), static_cast<unsigned>(text.size())};
  }

  Position at(clang::SourceLocation location) const {
    return positionOf(sources, sources.getExpansionLoc(location));
  }

  const clang::ASTContext &ast;
  const clang::SourceManager &sources;
  llvm::MapVector<const VarDecl *, IntegerVariable> variables;
  std::vector<NarrowOperation> operations;
  /// Where the types start that are to stay as they are.
  llvm::DenseSet<clang::SourceLocation> fixedTypes;
};

} // namespace

Integers describeIntegers(const clang::ASTContext &ast, const clang::Stmt &body) {
  IntegerFinder finder(ast);
  finder.visit(body);
  return finder.take();
}

} // namespace gpuproof::frontend
