// The starts and ends of functions: parameters, members, bases and captures.
#include "frontend/host/FunctionImporter.h"
#include "frontend/syntax/Uses.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Lex/Lexer.h"

namespace gpuproof::frontend {

using namespace clang;
using host::Register;

FunctionImporter::FunctionImporter(ModuleBuilder &module, const FunctionDecl *function)
    : module(module), ast(module.ast), function(function) {
  if (function != nullptr)
    b.position = module.positionOf(function->getLocation());
}

host::Code FunctionImporter::attempt(ModuleBuilder &module, const FunctionDecl *function,
                                     llvm::function_ref<void(FunctionImporter &)> read,
                                     llvm::function_ref<void(FunctionImporter &)> skip) {
  try {
    FunctionImporter reader(module, function);
    read(reader);
    if (std::optional<host::Code> code = std::move(reader.b).finish())
      return std::move(*code);
  } catch (const Unreadable &) { // NOLINT(bugprone-empty-catch): what follows is the way out.
  }
  FunctionImporter skipper(module, function);
  skip(skipper);
  return std::move(skipper.b).finish().value_or(host::Code());
}

host::Code FunctionImporter::importFunction(ModuleBuilder &module, const FunctionDecl &function) {
  return attempt(module, &function, std::mem_fn(&FunctionImporter::importBody),
                 std::mem_fn(&FunctionImporter::skipFunction));
}

host::Code FunctionImporter::importInitializer(ModuleBuilder &module, const VarDecl &variable,
                                               bool isComputed) {
  const auto read = [&](FunctionImporter &importer) {
    importer.b.position = module.positionOf(variable.getLocation());
    if (module.unparsed.spoil(variable))
      throw Unreadable();
    if (isComputed) {
      const Register address = importer.b.addressOf(module.symbolOf(variable));
      importer.initialize(address, variable.getType(), variable.getInit());
      if (isImmutable(module.ast, variable.getType()))
        importer.b.emit(host::op::Freeze{address});
    }
    importer.destroyAtExit(variable);
  };
  return attempt(module, nullptr, read, [&](FunctionImporter &importer) {
    importer.b.position = module.positionOf(variable.getLocation());
    Mentions mentions(variable.getInit());
    if (const auto span = module.unparsed.spanOfDeclaration(variable))
      importer.addWords(*span, mentions);
    importer.skipMentions(mentions, module.lacksOwnHeader);
    const Register address = importer.b.addressOf(module.symbolOf(variable));
    importer.b.emit(host::op::Forget{address, 0});
  });
}

host::Code FunctionImporter::importConstruction(ModuleBuilder &module, QualType type,
                                                const Expr &value,
                                                llvm::ArrayRef<const Expr *> arguments) {
  const auto start = [&](FunctionImporter &importer) {
    const host::ScalarType pointer = scalarTypeOf(module.ast, module.ast.VoidPtrTy);
    importer.addParameter(pointer);
    for (const Expr *argument : arguments)
      importer.opaqueValues[argument] = importer.addParameter(pointer);
  };
  return attempt(
      module, nullptr,
      [&](FunctionImporter &importer) {
        start(importer);
        importer.initialize(importer.parameters.front(), type, &value);
      },
      [&](FunctionImporter &importer) {
        start(importer);
        importer.skipMentions(Mentions(&value), true);
      });
}

host::Code FunctionImporter::importDestruction(ModuleBuilder &module, QualType type) {
  const auto read = [&](FunctionImporter &importer) {
    importer.destroy(importer.addParameter(scalarTypeOf(module.ast, module.ast.VoidPtrTy)), type,
                     /*isDynamic=*/true);
  };
  return attempt(module, nullptr, read, read);
}

void FunctionImporter::destroyAtExit(const VarDecl &variable) {
  if (needsDestructor(variable.getType()))
    callLibrary("atexit", {pointerArgument(b.addressOf(
                              module.symbolOf(classOf(variable.getType())->getDestructor())))});
}

Register FunctionImporter::addParameter(host::ScalarType type, std::string name) {
  const auto index = static_cast<unsigned>(b.code.parameters.size());
  b.code.parameters.push_back(type);
  return parameters.emplace_back(b.emit(host::op::Parameter{index, std::move(name)},
                                        type.width != 0 ? type.width : ir::PointerWidth));
}

void FunctionImporter::declareParameters() {
  if (const auto *method = dyn_cast<CXXMethodDecl>(function);
      method != nullptr && method->isImplicitObjectMemberFunction())
    self = addParameter(scalarTypeOf(ast, ast.VoidPtrTy));
  for (const ParmVarDecl *parameter : function->parameters()) {
    const QualType type = parameter->getType();
    const bool hasSlot = !type->isReferenceType() && !isAggregate(type);
    const Register value =
        addParameter(scalarTypeOf(ast, type), hasSlot ? "" : parameter->getNameAsString());
    if (!hasSlot) {
      variables[parameter] = {value};
      continue;
    }
    const host::SlotId slot = b.addSlot(parameter->getNameAsString(), sizeOf(ast, type));
    variables[parameter] = {slot};
    if (widthOf(type) != 0)
      b.store(b.addressOf(slot), value);
  }
}

void FunctionImporter::importBody() {
  const auto &pattern = cast<FunctionDecl>(patternOf(*function));
  const UnparsedCode &unparsed = module.unparsed;
  if (function->isTemplated() || function->isInvalidDecl() || function->getBody() == nullptr ||
      unparsed.spoilWhole(*function) || unparsed.spoilWhole(pattern))
    throw Unreadable();
  if (!isOfLibrary(*function) && !function->isImplicit() && !function->isDefaulted()) {
    const SourceManager &sources = ast.getSourceManager();
    hasParallelCode = Lexer::getSourceText(sources.getExpansionRange(function->getSourceRange()),
                                           sources, ast.getLangOpts())
                          .contains("omp ");
    if (!unparsed.isEmpty()) {
      const auto span = unparsed.spanOf({pattern.getLocation(), pattern.getEndLoc()});
      if (!span)
        throw Unreadable();
      hasUnparsedCode = unparsed.touch(*span);
    }
  }

  declareParameters();
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  if (method != nullptr && method->isLambdaStaticInvoker()) {
    const FunctionDecl *called = method->getParent()->getLambdaCallOperator();
    void *position = nullptr;
    if (const TemplateArgumentList *arguments = method->getTemplateSpecializationArgs())
      called = called->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(),
                                                                          position);
    if (called == nullptr)
      throw Unreadable();
    return forwardParameters(*called, b.temporary(1));
  }
  if (isLambdaCallOperator(function))
    bindCaptures(*method);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    initializeMembers(*constructor);
  if (isa<CXXDestructorDecl>(function))
    setDynamicType(*method->getParent());
  onReturn = {b.makeLabel(), 0};
  execute(function->getBody());
  b.place(onReturn->label);
  if (isa<CXXDestructorDecl>(function))
    destroyMembers(*method->getParent());
}

/// Calls a method with the function's own parameters, and returns what that does.
void FunctionImporter::forwardParameters(const FunctionDecl &callee, Register object) {
  std::vector<host::Argument> arguments{pointerArgument(object)};
  for (const Register parameter : llvm::drop_begin(parameters, self ? 1 : 0))
    arguments.push_back(pointerArgument(parameter));
  const QualType type = callee.getReturnType();
  const Register result = b.emit(host::op::ResultAddress(), ir::PointerWidth);
  const Register value = call(b.addressOf(module.symbolOf(&callee)), std::move(arguments), type,
                              isAggregate(type) ? std::optional(result) : std::nullopt);
  if (widthOf(type) != 0)
    b.store(result, value);
}

void FunctionImporter::bindCaptures(const CXXMethodDecl &method) {
  const std::optional<Register> closure = std::exchange(self, std::nullopt);
  const CXXRecordDecl *record = method.getParent();
  for (const auto [capture, field] : llvm::zip(record->captures(), record->fields())) {
    if (!closure)
      throw Unreadable();
    const Register address = addressOfField(*closure, *field);
    if (capture.capturesThis())
      self = field->getType()->isPointerType() ? b.load(address, 64) : address;
    else if (capture.capturesVariable())
      variables[capture.getCapturedVar()] = {address, field->getType()->isReferenceType()};
  }
}

void FunctionImporter::setDynamicType(const CXXRecordDecl &record) {
  if (!record.isDynamicClass() || !self)
    return;
  if (const std::optional<host::SymbolId> table = module.tableOf(record))
    return b.store(*self, b.addressOf(*table));
  // With several tables, any of the virtual functions may be called through one that is not known.
  Mentions mentions;
  const auto addVirtuals = [&](const CXXRecordDecl *each) {
    for (const CXXMethodDecl *method : each->methods())
      if (method->isVirtual() && !method->isPureVirtual())
        mentions.functions.insert(method);
    return true;
  };
  addVirtuals(&record);
  record.forallBases(addVirtuals);
  skipMentions(mentions, false);
}

void FunctionImporter::initializeMembers(const CXXConstructorDecl &constructor) {
  const CXXRecordDecl &record = *constructor.getParent();
  if (!self || record.getNumVBases() != 0 || record.isInvalidDecl() ||
      (hasUnparsedCode && module.unparsed.touch(SourceRange{constructor.getLocation(),
                                                            constructor.getBody()->getBeginLoc()})))
    throw Unreadable();
  const Register object = *self;
  bool hasDynamicType = constructor.isDelegatingConstructor();
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    const Expr *value = initializer->getInit();
    if (initializer->isAnyMemberInitializer() && !std::exchange(hasDynamicType, true))
      setDynamicType(record);
    if (initializer->isDelegatingInitializer()) {
      construct(object, value);
    } else if (initializer->isBaseInitializer()) {
      const CXXRecordDecl *base = classOf(QualType(initializer->getBaseClass(), 0));
      const std::optional<int64_t> offset =
          base != nullptr ? offsetOfBase(record, *base) : std::nullopt;
      if (!offset)
        throw Unreadable();
      construct(b.offset(object, *offset), value);
    } else {
      Register address = object;
      const FieldDecl *field = initializer->getAnyMember();
      if (const IndirectFieldDecl *indirect = initializer->getIndirectMember())
        for (const NamedDecl *outer : indirect->chain().drop_back())
          address = addressOfField(address, *cast<FieldDecl>(outer));
      initialize(addressOfField(address, *field), field->getType(), value);
    }
  }
  if (!hasDynamicType)
    setDynamicType(record);
}

void FunctionImporter::destroyMembers(const CXXRecordDecl &record) {
  if (!self || record.getNumVBases() != 0 || record.isInvalidDecl())
    throw Unreadable();
  const Register object = *self;
  const auto fields = llvm::to_vector(record.fields());
  for (const FieldDecl *field : llvm::reverse(fields))
    if (!record.isUnion() && !field->isAnonymousStructOrUnion() &&
        needsDestructor(field->getType()))
      destroy(addressOfField(object, *field), field->getType());
  for (const CXXBaseSpecifier &base : llvm::reverse(record.bases()))
    if (needsDestructor(base.getType()))
      destroy(b.offset(object, offsetOfBase(record, *classOf(base.getType())).value_or(0)),
              base.getType());
}

} // namespace gpuproof::frontend
