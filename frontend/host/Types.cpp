#include "frontend/host/Types.h"

#include "clang/AST/RecordLayout.h"

namespace gpuproof::frontend {

using clang::CXXRecordDecl;
using clang::QualType;

host::ScalarType scalarTypeOf(const clang::ASTContext &ast, QualType type) {
  using enum host::ScalarType::Kind;
  if (type.isNull() || type->isDependentType())
    return {};
  if (type->isBooleanType())
    return {1, Unsigned};
  if (type->isPointerType() || type->isNullPtrType() || type->isReferenceType())
    return {ir::PointerWidth, Pointer};
  if (type->isIntegralOrEnumerationType() && !type->isBitIntType() && ast.getIntWidth(type) <= 64)
    return {ast.getIntWidth(type), type->isSignedIntegerOrEnumerationType() ? Signed : Unsigned};
  if (type->isSpecificBuiltinType(clang::BuiltinType::Float) ||
      type->isSpecificBuiltinType(clang::BuiltinType::Double))
    return {static_cast<unsigned>(ast.getTypeSize(type)), Float};
  return {};
}

uint64_t sizeOf(const clang::ASTContext &ast, QualType type) {
  if (type.isNull() || type->isIncompleteType() || type->isFunctionType() ||
      type->isDependentType() || type->containsErrors() || type->isPlaceholderType() ||
      type->isUndeducedType() || !type->isConstantSizeType())
    return 0;
  const clang::RecordDecl *record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (record != nullptr && record->isInvalidDecl())
    return 0;
  return type->isReferenceType() ? 8 : ast.getTypeSizeInChars(type).getQuantity();
}

uint64_t dataSizeOf(const clang::ASTContext &ast, QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (sizeOf(ast, type) == 0 || (record != nullptr && record->isEmpty()))
    return 0;
  return ast.getTypeInfoDataSizeInChars(type).Width.getQuantity();
}

bool isAggregate(QualType type) { return type->isRecordType() || type->isArrayType(); }

const CXXRecordDecl *classOf(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() && !record->isInvalidDecl()
             ? record->getDefinition()
             : nullptr;
}

bool needsDestructor(QualType type) {
  const CXXRecordDecl *record = classOf(type);
  return record != nullptr && !record->hasTrivialDestructor() && record->getDestructor() != nullptr;
}

bool isImmutable(const clang::ASTContext &ast, QualType type) {
  const CXXRecordDecl *record = classOf(type);
  return type.isConstant(ast) && !type.isVolatileQualified() &&
         (record == nullptr || !record->hasMutableFields());
}

std::optional<int64_t> offsetOfBase(const CXXRecordDecl &derived, const CXXRecordDecl &base) {
  if (derived.getCanonicalDecl() == base.getCanonicalDecl())
    return 0;
  if (!derived.hasDefinition() || derived.isInvalidDecl())
    return std::nullopt;
  for (const clang::CXXBaseSpecifier &direct : derived.bases())
    if (const CXXRecordDecl *record = classOf(direct.getType());
        record != nullptr && !direct.isVirtual())
      if (const std::optional<int64_t> inner = offsetOfBase(*record, base))
        return *inner + derived.getASTContext()
                            .getASTRecordLayout(&derived)
                            .getBaseClassOffset(record)
                            .getQuantity();
  return std::nullopt;
}

std::optional<std::vector<const clang::CXXMethodDecl *>>
virtualFunctionsOf(const CXXRecordDecl &record) {
  std::vector<const clang::CXXMethodDecl *> table;
  bool hasDynamicBase = false;
  for (const clang::CXXBaseSpecifier &direct : record.bases()) {
    const CXXRecordDecl *base = classOf(direct.getType());
    if (base == nullptr || direct.isVirtual())
      return std::nullopt;
    if (!base->isDynamicClass())
      continue;
    const auto inherited = virtualFunctionsOf(*base);
    if (!inherited || std::exchange(hasDynamicBase, true))
      return std::nullopt;
    table = *inherited;
  }
  for (const clang::CXXMethodDecl *method : record.methods()) {
    if (!method->isVirtual())
      continue;
    const auto overridden = llvm::find_if(table, [&](const clang::CXXMethodDecl *each) {
      return llvm::is_contained(method->overridden_methods(), each->getCanonicalDecl()) ||
             (llvm::isa<clang::CXXDestructorDecl>(each) &&
              llvm::isa<clang::CXXDestructorDecl>(method));
    });
    if (overridden == table.end())
      table.push_back(method);
    else if (record.getASTContext().hasSameType((*overridden)->getReturnType(),
                                                method->getReturnType()))
      *overridden = method;
    else
      return std::nullopt;
  }
  return table;
}

} // namespace gpuproof::frontend
