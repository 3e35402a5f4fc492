// Describes a library's function for the models. The bodies of the standard library are not parsed,
// so Clang is asked here for the constructions that they would have made.
#include "frontend/host/FunctionImporter.h"
#include "host/Libraries.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"

namespace gpuproof::frontend {
namespace {

using clang::CXXRecordDecl;
using clang::FunctionDecl;
using clang::QualType;
using clang::TemplateArgument;
using llvm::dyn_cast;
using llvm::StringRef;
using Classes = llvm::SmallSetVector<const CXXRecordDecl *, 8>;

void addClassesIn(llvm::ArrayRef<TemplateArgument> arguments, Classes &classes) {
  for (const TemplateArgument &argument : arguments)
    if (argument.getKind() == TemplateArgument::Pack)
      addClassesIn(argument.pack_elements(), classes);
    else if (argument.getKind() == TemplateArgument::Type)
      if (const CXXRecordDecl *record = argument.getAsType()
                                            .getNonReferenceType()
                                            ->getPointeeOrArrayElementType()
                                            ->getAsCXXRecordDecl())
        classes.insert(record);
}

/// The program's classes among these and their parts and template arguments, however indirectly.
Classes withParts(Classes classes) {
  for (size_t next = 0; next < classes.size(); ++next) {
    const CXXRecordDecl *record = classes[next];
    if (const auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record)) {
      addClassesIn(instance->getTemplateArgs().asArray(), classes);
      if (!instance->hasDefinition())
        classes.insert(instance->getSpecializedTemplate()->getTemplatedDecl());
    }
    if (!record->hasDefinition() || isOfLibrary(*record))
      continue;
    for (const clang::CXXBaseSpecifier &base : record->bases())
      if (const CXXRecordDecl *inherited = classOf(base.getType()))
        classes.insert(inherited);
    for (const clang::FieldDecl *field : record->getDefinition()->fields())
      if (const CXXRecordDecl *member = classOf(field->getType()))
        classes.insert(member);
  }
  classes.remove_if(
      [](const auto *record) { return isOfLibrary(*record) || !record->hasDefinition(); });
  return classes;
}

/// The constructors, destructors and operators of those classes, even those that Clang never makes.
std::vector<const FunctionDecl *> callbacksOf(const FunctionDecl &function) {
  Classes classes;
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&function))
    classes.insert(method->getParent());
  if (const clang::TemplateArgumentList *arguments = function.getTemplateSpecializationArgs())
    addClassesIn(arguments->asArray(), classes);
  std::vector<const FunctionDecl *> callbacks;
  for (const CXXRecordDecl *record : withParts(std::move(classes)))
    for (const clang::Decl *member : record->getDefinition()->decls()) {
      const FunctionDecl *method = member->getAsFunction();
      if (method == nullptr || !method->isUserProvided() || !runsOnHost(*method))
        continue;
      const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(method);
      if (constructor != nullptr
              ? function.getPrimaryTemplate() != nullptr || constructor->isDefaultConstructor() ||
                    constructor->isCopyOrMoveConstructor()
              : method->isOverloadedOperator() || llvm::isa<clang::CXXDestructorDecl>(method))
        callbacks.push_back(method);
      if (const auto *generic = dyn_cast<clang::FunctionTemplateDecl>(member);
          generic != nullptr && !callbacks.empty() && callbacks.back() == method)
        llvm::append_range(callbacks, generic->specializations());
    }
  return callbacks;
}

bool hasOwnCopies(QualType type) {
  Classes classes;
  if (const CXXRecordDecl *record = classOf(type))
    classes.insert(record);
  return llvm::any_of(withParts(std::move(classes)), [](const CXXRecordDecl *record) {
    return llvm::any_of(record->methods(), [](const clang::CXXMethodDecl *method) {
      const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(method);
      return method->isUserProvided() &&
             (constructor != nullptr ? constructor->isCopyOrMoveConstructor()
                                     : llvm::isa<clang::CXXDestructorDecl>(method));
    });
  });
}

QualType firstTypeOf(llvm::ArrayRef<TemplateArgument> arguments) {
  return !arguments.empty() && arguments[0].getKind() == TemplateArgument::Type
             ? arguments[0].getAsType()
             : QualType();
}

QualType firstArgumentOf(const clang::Decl *record) {
  const auto *instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(record);
  return instance != nullptr ? firstTypeOf(instance->getTemplateArgs().asArray()) : QualType();
}

/// What a pointer, an iterator, a list, a vector or a smart pointer holds.
QualType elementOf(QualType type) {
  type = type.getNonReferenceType();
  if (type->isPointerType())
    return type->getPointeeType();
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const QualType inner = firstArgumentOf(record);
  return !inner.isNull() && record->getName() == "__normal_iterator" ? inner->getPointeeType()
                                                                     : inner;
}

class ElementDescriber {
public:
  ElementDescriber(ModuleBuilder &builder, const FunctionDecl &function, QualType type)
      : builder(builder), sema(builder.sema), ast(builder.ast), function(function),
        type(ast.getBaseElementType(type).getUnqualifiedType()), at(function.getLocation()),
        element{.bytes = sizeOf(ast, type->isIncompleteArrayType() ? elementOfArray(type) : type)} {
    if (element.bytes == 0)
      return;
    const CXXRecordDecl *record = classOf(type);
    element.isTrivial = this->type.isTriviallyCopyableType(ast);
    element.startsAsZeros =
        record == nullptr ? !type->isMemberPointerType() : record->hasTrivialDefaultConstructor();
    element.hasOwnCopies = hasOwnCopies(type);
    if (!type->isArrayType() || type->isIncompleteArrayType())
      isPlain = true;
  }

  host::ElementType ofVector(StringRef member) && {
    const bool appends = member == "push_back" || member == "emplace_back";
    const bool fills = llvm::is_contained<StringRef>(
        {host::ConstructorName, "assign", "operator=", "resize"}, member);
    if (element.bytes == 0 || !isPlain)
      return element;
    addDestructor();
    if (appends)
      element.forward = construction(parameterTypes());
    if (!fills || function.param_empty())
      return element;
    const QualType first = function.getParamDecl(0)->getType();
    const QualType source = elementOf(first);
    const bool hasModel =
        function.getNumParams() > 1 &&
        ast.hasSameUnqualifiedType(function.getParamDecl(1)->getType().getNonReferenceType(), type);
    if (first->isIntegerType() && !hasModel)
      element.construct = construction({});
    else if (!first->isRValueReferenceType() || element.isTrivial)
      element.copy = construction(ast.getLValueReferenceType(type.withConst()));
    if (!source.isNull() && !ast.hasSameUnqualifiedType(source, type) && !isAllocator(first)) {
      element.sourceBytes = std::max<uint64_t>(sizeOf(ast, source), 1);
      element.forward = construction(ast.getLValueReferenceType(source));
    }
    return element;
  }

  host::ElementType ofSmartPointer(const CXXRecordDecl &owner) && {
    const auto &arguments =
        llvm::cast<clang::ClassTemplateSpecializationDecl>(owner).getTemplateArgs();
    const CXXRecordDecl *deleter =
        arguments.size() > 1 && arguments[1].getKind() == TemplateArgument::Type
            ? arguments[1].getAsType()->getAsCXXRecordDecl()
            : nullptr;
    if (deleter != nullptr && isOfLibrary(*deleter) && !firstArgumentOf(&owner)->isArrayType())
      addDestructor();
    // A pointer to a base that does not start its class is not the pointer that was given.
    const QualType source =
        function.param_empty() ? QualType() : elementOf(function.getParamDecl(0)->getType());
    const CXXRecordDecl *derived = source.isNull() ? nullptr : classOf(source);
    const CXXRecordDecl *base = classOf(type);
    element.bytes = derived != nullptr && base != nullptr && offsetOfBase(*derived, *base) != 0
                        ? 0
                        : std::max<uint64_t>(element.bytes, 1);
    return element;
  }

  host::ElementType ofFactory(bool isOfArray) && {
    if (element.bytes != 0 && !isOfArray && isPlain)
      element.forward = construction(parameterTypes());
    return element;
  }

  host::ElementType plain() && { return element; }

private:
  QualType elementOfArray(QualType array) const {
    return ast.getAsArrayType(array)->getElementType();
  }

  static bool isAllocator(QualType type) {
    const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
    return record != nullptr && record->getName().ends_with("allocator");
  }

  std::vector<QualType> parameterTypes() const {
    std::vector<QualType> types;
    for (const clang::ParmVarDecl *parameter : function.parameters())
      types.push_back(parameter->getType());
    return types;
  }

  void finishInstantiations() {
    sema.DefineUsedVTables();
    sema.PerformPendingInstantiations();
  }

  void addDestructor() {
    auto *record = const_cast<CXXRecordDecl *>(classOf(type));
    if (record == nullptr || record->hasTrivialDestructor())
      return;
    clang::CXXDestructorDecl *destructor = sema.LookupDestructor(record);
    if (destructor == nullptr || destructor->isDeleted())
      return;
    sema.MarkFunctionReferenced(at, destructor);
    finishInstantiations();
    element.destroy = builder.addHelper(at, [&builder = builder, type = type] {
      return FunctionImporter::importDestruction(builder, type);
    });
  }

  /// `new (place) T(arguments...)`, where each argument is passed by a reference of these types.
  std::optional<host::SymbolId> construction(llvm::ArrayRef<QualType> references) {
    if (!llvm::all_of(references, [](QualType each) { return each->isReferenceType(); }))
      return std::nullopt;
    std::vector<clang::Expr *> arguments;
    for (const QualType each : references)
      arguments.push_back(new (ast) clang::OpaqueValueExpr(
          at, each.getNonReferenceType(),
          each->isLValueReferenceType() ? clang::VK_LValue : clang::VK_XValue));
    const std::vector<const clang::Expr *> given(arguments.begin(), arguments.end());
    const auto entity = clang::InitializedEntity::InitializeNew(at, type);
    const auto kind = arguments.empty() ? clang::InitializationKind::CreateValue(at, at, at)
                                        : clang::InitializationKind::CreateDirect(at, at, at);
    clang::InitializationSequence sequence(sema, entity, kind, arguments);
    if (sequence.Failed())
      return std::nullopt;
    const clang::ExprResult made = sequence.Perform(sema, entity, kind, arguments);
    if (!made.isUsable())
      return std::nullopt;
    const clang::Expr *value = sema.MaybeCreateExprWithCleanups(made.get());
    finishInstantiations();
    return builder.addHelper(at, [&builder = builder, type = type, value, given] {
      return FunctionImporter::importConstruction(builder, type, *value, given);
    });
  }

  ModuleBuilder &builder;
  clang::Sema &sema;
  clang::ASTContext &ast;
  const FunctionDecl &function;
  QualType type;
  clang::SourceLocation at;
  host::ElementType element;
  bool isPlain = false;
};

/// For the constructor of a `std::function` of this signature.
host::ElementType describeCallable(ModuleBuilder &builder, const FunctionDecl &constructor,
                                   QualType signature) {
  const clang::ASTContext &ast = builder.ast;
  const auto *wanted = signature->getAs<clang::FunctionProtoType>();
  if (constructor.getNumParams() != 1 || wanted == nullptr)
    return {};
  const auto fits = [&](QualType type) {
    const auto *own = type->getAs<clang::FunctionProtoType>();
    const auto isSame = [&](QualType a, QualType b) { return ast.hasSameUnqualifiedType(a, b); };
    return own != nullptr && isSame(own->getReturnType(), wanted->getReturnType()) &&
           std::ranges::equal(own->param_types(), wanted->param_types(), isSame);
  };
  const QualType given = constructor.getParamDecl(0)->getType().getNonReferenceType();
  const CXXRecordDecl *record = classOf(given);
  if (record == nullptr)
    return {.isTrivial = fits(given->isPointerType() ? given->getPointeeType() : given)};
  if (record->getCanonicalDecl() ==
      llvm::cast<clang::CXXMethodDecl>(constructor).getParent()->getCanonicalDecl())
    return {.isTrivial = true};
  const clang::CXXMethodDecl *call = record->isLambda() ? record->getLambdaCallOperator() : nullptr;
  if (call == nullptr || call->isTemplated() || !call->isConst() || !fits(call->getType()) ||
      hasOwnCopies(given))
    return {};
  return {.isTrivial = true, .invoke = builder.symbolOf(call)};
}

host::ElementType describeElement(ModuleBuilder &builder, const FunctionDecl &function,
                                  std::string &name) {
  const auto [scope, member] = StringRef(name).rsplit("::");
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
  const clang::TemplateArgumentList *arguments = function.getTemplateSpecializationArgs();
  const QualType type = method != nullptr      ? firstArgumentOf(method->getParent())
                        : arguments != nullptr ? firstTypeOf(arguments->asArray())
                                               : QualType();
  if (type.isNull() || function.isTemplated())
    return {};
  if (scope == "std::function")
    return member == host::ConstructorName ? describeCallable(builder, function, type)
                                           : host::ElementType();
  if (method != nullptr && scope.contains("vector") && !scope.ends_with("<bool>"))
    return ElementDescriber(builder, function, type).ofVector(member);
  if (method != nullptr && scope.contains("_ptr"))
    return ElementDescriber(builder, function, type).ofSmartPointer(*method->getParent());
  if (method == nullptr && member.starts_with("make_")) {
    const bool isOfArray = type->isArrayType();
    host::ElementType element = ElementDescriber(builder, function, type).ofFactory(isOfArray);
    if (isOfArray)
      name += "[]";
    return element;
  }
  if (method == nullptr && member == "swap" && !function.param_empty())
    return ElementDescriber(builder, function,
                            function.getParamDecl(0)->getType().getNonReferenceType())
        .plain();
  return {};
}

} // namespace

bool involvesOwnClass(const CXXRecordDecl &record) {
  Classes classes;
  classes.insert(&record);
  return !withParts(std::move(classes)).empty();
}

std::string libraryNameOf(const clang::NamedDecl &decl) {
  std::string name = llvm::isa<clang::CXXConstructorDecl>(decl)  ? host::ConstructorName.str()
                     : llvm::isa<clang::CXXDestructorDecl>(decl) ? host::DestructorName.str()
                                                                 : decl.getNameAsString();
  if (name.starts_with("__builtin_"))
    return StringRef(name).split("__builtin_").second.str();
  if (const QualType element = firstArgumentOf(&decl);
      name == "vector" && !element.isNull() && element->isBooleanType())
    name += "<bool>";
  const clang::DeclContext *scope = decl.getDeclContext();
  while (scope->isInlineNamespace() || scope->isTransparentContext())
    scope = scope->getParent();
  const auto *outer = dyn_cast<clang::NamedDecl>(scope);
  return outer != nullptr && !decl.isLocalExternDecl() ? libraryNameOf(*outer) + "::" + name : name;
}

host::LibraryFunction describeLibraryFunction(ModuleBuilder &builder,
                                              const FunctionDecl &function) {
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
  const auto *prototype = function.getType()->getAs<clang::FunctionProtoType>();
  host::LibraryFunction described{.name = libraryNameOf(function),
                                  .isMethod = method != nullptr && method->isInstance()};
  described.mayThrow =
      described.name.find("::") != std::string::npos &&
      !llvm::isa<clang::CXXDestructorDecl>(function) &&
      (prototype == nullptr || !clang::isNoexceptExceptionSpec(prototype->getExceptionSpecType()) ||
       prototype->getExceptionSpecType() == clang::EST_NoexceptFalse ||
       prototype->getExceptionSpecType() == clang::EST_DependentNoexcept);
  const bool isModelled = host::isModelled(described.name);
  if (isModelled)
    described.element = describeElement(builder, function, described.name);
  if (isModelled || function.getBody() == nullptr)
    for (const FunctionDecl *callback : callbacksOf(function))
      described.callbacks.push_back(builder.symbolOf(callback));
  return described;
}

} // namespace gpuproof::frontend
