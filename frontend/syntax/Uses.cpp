#include "frontend/syntax/Uses.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace gpuproof::frontend {
namespace {

using clang::Decl;
using llvm::dyn_cast;

/// Collects what one declaration names, or uses without naming it.
class UseFinder final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit UseFinder(const Decl &decl) {
    ShouldVisitImplicitCode = true;
    if (const auto *record = dyn_cast<clang::RecordDecl>(&decl))
      visitRecord(*record);
    else
      TraverseDecl(&decl);
    if (const auto *value = dyn_cast<clang::ValueDecl>(&decl))
      TraverseType(value->getType());
    if (const auto *owner = dyn_cast<clang::TagDecl>(decl.getDeclContext()))
      add(owner);
    // The other declarations may hold the definition, attributes or default arguments.
    if (llvm::isa<clang::FunctionDecl, clang::VarDecl>(decl))
      for (const Decl *other : decl.redecls())
        add(other);
  }

  bool VisitExpr(const clang::Expr *expression) override {
    holdsErrors |= expression->containsErrors();
    if (!expression->getType().isNull() && types.insert(expression->getType().getTypePtr()).second)
      TraverseType(expression->getType());
    return true;
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *use) override { return add(use->getDecl()); }
  bool VisitMemberExpr(const clang::MemberExpr *use) override { return add(use->getMemberDecl()); }
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr *use) override {
    return add(use->getConstructor());
  }
  bool VisitCXXInheritedCtorInitExpr(const clang::CXXInheritedCtorInitExpr *use) override {
    return add(use->getConstructor());
  }
  bool VisitCXXNewExpr(const clang::CXXNewExpr *use) override {
    return add(use->getOperatorNew()) && add(use->getOperatorDelete());
  }
  bool VisitCXXDeleteExpr(const clang::CXXDeleteExpr *use) override {
    return add(use->getOperatorDelete());
  }
  bool VisitTagType(const clang::TagType *type) override {
    return add(type->getDecl()->getDefinitionOrSelf());
  }
  bool VisitTypedefType(const clang::TypedefType *type) override { return add(type->getDecl()); }
  bool VisitUsingType(const clang::UsingType *type) override {
    return TraverseType(type->desugar());
  }
  bool VisitSubstTemplateTypeParmType(const clang::SubstTemplateTypeParmType *type) override {
    return TraverseType(type->desugar());
  }
  bool VisitTemplateSpecializationType(const clang::TemplateSpecializationType *type) override {
    return !type->isSugared() || TraverseType(type->desugar());
  }
  bool VisitVarDecl(const clang::VarDecl *variable) override {
    holdsErrors |= variable->isInvalidDecl();
    if (const auto *cleanup = variable->getAttr<clang::CleanupAttr>())
      add(cleanup->getFunctionDecl());
    return !variable->isStaticLocal() || add(variable);
  }

  llvm::SmallSetVector<const Decl *, 16> used;
  bool holdsErrors = false;

private:
  /// Of its functions, a class uses only those that may run with no call in the source.
  void visitRecord(const clang::RecordDecl &record) {
    for (const clang::FieldDecl *field : record.fields())
      add(field);
    const auto *full = dyn_cast<clang::CXXRecordDecl>(&record);
    if (full == nullptr || !full->hasDefinition())
      return;
    for (const clang::CXXBaseSpecifier &base : full->bases())
      TraverseType(base.getType());
    for (const clang::CXXMethodDecl *method : full->methods())
      if (method->isVirtual() || llvm::isa<clang::CXXDestructorDecl>(method))
        add(method);
  }

  bool add(const Decl *decl) {
    if (decl == nullptr || decl->isTemplated())
      return true;
    // A local variable is part of its function, unless it is a constant that a lambda uses.
    if (const auto *variable = dyn_cast<clang::VarDecl>(decl);
        variable != nullptr && variable->hasLocalStorage() &&
        (llvm::isa<clang::ParmVarDecl>(variable) || !variable->getType().isConstQualified()))
      return true;
    if (!llvm::isa<clang::FunctionDecl>(decl) || !belongsToHost(*decl))
      used.insert(decl);
    return true;
  }

  llvm::SmallPtrSet<const clang::Type *, 16> types;
};

} // namespace

const Uses::Node &Uses::nodeOf(const Decl &decl) {
  const auto [entry, isNew] = nodes.try_emplace(&decl);
  if (isNew) {
    const UseFinder finder(decl);
    entry->second = {{finder.used.begin(), finder.used.end()}, finder.holdsErrors};
  }
  return entry->second;
}

std::vector<const Decl *> Uses::closureOf(const Decl &root) {
  llvm::SetVector<const Decl *, std::vector<const Decl *>> closure;
  closure.insert(&root);
  for (size_t next = 0; next < closure.size(); ++next)
    closure.insert_range(nodeOf(*closure[next]).used);
  return closure.takeVector();
}

const Decl &patternOf(const Decl &decl) {
  const Decl *pattern = nullptr;
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl))
    pattern = function->getTemplateInstantiationPattern();
  else if (const auto *record = dyn_cast<clang::CXXRecordDecl>(&decl))
    pattern = record->getTemplateInstantiationPattern();
  else if (const auto *variable = dyn_cast<clang::VarDecl>(&decl))
    pattern = variable->getTemplateInstantiationPattern();
  return *(pattern != nullptr ? pattern : &decl);
}

bool isKernel(const Decl &decl) {
  return decl.hasAttr<clang::CUDAGlobalAttr>() || decl.hasAttr<clang::DeviceKernelAttr>();
}

bool belongsToHost(const Decl &decl) {
  if (!decl.getLangOpts().CUDA || decl.hasAttr<clang::CUDADeviceAttr>() ||
      decl.hasAttr<clang::CUDAGlobalAttr>())
    return false;
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl))
    return !function->isConstexpr() && !function->isImplicit() && !function->isDefaulted();
  const auto *variable = dyn_cast<clang::VarDecl>(&decl);
  return variable != nullptr && !decl.hasAttr<clang::CUDAConstantAttr>() &&
         !decl.hasAttr<clang::CUDASharedAttr>() && !variable->isConstexpr() &&
         !variable->getType().isConstant(decl.getASTContext());
}

} // namespace gpuproof::frontend
