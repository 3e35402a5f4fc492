// What the importer asks of Clang's types.
#pragma once

#include "host/Code.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

namespace gpuproof::frontend {

/// Its width is 0 unless the type is a pointer, a reference or a number of a usual width.
host::ScalarType scalarTypeOf(const clang::ASTContext &ast, clang::QualType type);
/// 0 if it is not known.
uint64_t sizeOf(const clang::ASTContext &ast, clang::QualType type);
/// Less the padding at its end, in which a derived class may keep members.
uint64_t dataSizeOf(const clang::ASTContext &ast, clang::QualType type);
bool isAggregate(clang::QualType type);
/// The class of the type or of its elements, if that is complete and sound.
const clang::CXXRecordDecl *classOf(clang::QualType type);
bool needsDestructor(clang::QualType type);
/// Whether it is `const` through and through.
bool isImmutable(const clang::ASTContext &ast, clang::QualType type);
/// Empty where it is not fixed.
std::optional<int64_t> offsetOfBase(const clang::CXXRecordDecl &derived,
                                    const clang::CXXRecordDecl &base);

/// The virtual functions of a class in the order of its table, which starts with that of its first
/// base. Empty if another base has such functions too.
std::optional<std::vector<const clang::CXXMethodDecl *>>
virtualFunctionsOf(const clang::CXXRecordDecl &record);

} // namespace gpuproof::frontend
