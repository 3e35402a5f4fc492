#include "frontend/clang/CastAlignment.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace gpuproof::frontend {
namespace {

clang::Expr *applied(const clang::ASTContext &ast, clang::UnaryOperatorKind kind,
                     clang::Expr *operand, clang::QualType type) {
  return clang::UnaryOperator::Create(
      ast, operand, kind, type, kind == clang::UO_Deref ? clang::VK_LValue : clang::VK_PRValue,
      clang::OK_Ordinary, operand->getExprLoc(), /*CanOverflow=*/false, {});
}

/// Turns `(T *)p` into `(T *)+p`, and `(T &)x` into `*(T *)+&x`. Neither emits an instruction.
clang::Stmt *rewriteCast(const clang::ASTContext &ast, clang::ExplicitCastExpr &cast) {
  clang::Expr *operand = cast.getSubExpr();
  if (cast.getCastKind() == clang::CK_BitCast && operand->getType()->isPointerType())
    cast.setSubExpr(applied(ast, clang::UO_Plus, operand, operand->getType()));
  if (cast.getCastKind() != clang::CK_LValueBitCast || !operand->isLValue() || !cast.isLValue())
    return &cast;
  const clang::QualType from = ast.getPointerType(operand->getType());
  clang::Expr *address =
      applied(ast, clang::UO_Plus, applied(ast, clang::UO_AddrOf, operand, from), from);
  const clang::QualType to = ast.getPointerType(cast.getType());
  return applied(ast, clang::UO_Deref,
                 clang::CStyleCastExpr::Create(
                     ast, to, clang::VK_PRValue, clang::CK_BitCast, address, /*BasePath=*/nullptr,
                     {}, ast.getTrivialTypeSourceInfo(to), cast.getBeginLoc(), cast.getBeginLoc()),
                 cast.getType());
}

} // namespace

void hideVariablesFromCasts(const clang::ASTContext &ast, clang::Stmt &body) {
  for (clang::Stmt *&child : body.children()) {
    if (child == nullptr)
      continue;
    hideVariablesFromCasts(ast, *child);
    if (auto *cast = llvm::dyn_cast<clang::ExplicitCastExpr>(child);
        cast != nullptr && !cast->isInstantiationDependent() && !cast->containsErrors())
      child = rewriteCast(ast, *cast);
  }
}

} // namespace gpuproof::frontend
