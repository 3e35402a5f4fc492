#include "frontend/host/ModuleBuilder.h"

#include "frontend/directives/DirectiveParser.h"
#include "frontend/host/FunctionImporter.h"
#include "frontend/host/Import.h"
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/syntax/Uses.h"
#include "host/Libraries.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::frontend {
namespace {

using clang::FunctionDecl;
using clang::VarDecl;
using host::Symbol;
using host::SymbolId;
using llvm::dyn_cast;

/// A library's bodies are not imported once the module has so many symbols.
constexpr size_t MaxSymbolsForLibraryCode = 20'000;

Symbol::Linkage linkageFor(clang::GVALinkage linkage) {
  switch (linkage) {
  case clang::GVA_Internal:
    return Symbol::Linkage::Internal;
  case clang::GVA_AvailableExternally:
  case clang::GVA_DiscardableODR:
    return Symbol::Linkage::Inline;
  case clang::GVA_StrongExternal:
  case clang::GVA_StrongODR:
    return Symbol::Linkage::External;
  }
  llvm_unreachable("invalid linkage");
}

std::string identifierFor(const clang::NamedDecl &decl) {
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&decl);
  if (method != nullptr && method->getParent()->isLambda())
    return "(lambda)";
  return (method != nullptr && method->getIdentifier() == nullptr
              ? static_cast<const clang::NamedDecl &>(*method->getParent())
              : decl)
      .getNameAsString();
}

bool hasPrototypeInHeader(const FunctionDecl &function) {
  const clang::SourceManager &sources = function.getASTContext().getSourceManager();
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return llvm::any_of((pattern != nullptr ? *pattern : function).redecls(), [&](const auto *each) {
    return !each->isThisDeclarationADefinition() &&
           !sources.isInMainFile(sources.getExpansionLoc(each->getLocation()));
  });
}

bool livesOnDevice(const VarDecl &variable) {
  const auto isWritten = [](const clang::Attr *mark) {
    return mark != nullptr && !mark->isImplicit();
  };
  return isWritten(variable.getAttr<clang::CUDADeviceAttr>()) ||
         isWritten(variable.getAttr<clang::CUDAConstantAttr>());
}

const VarDecl *definitionOf(const VarDecl &variable) {
  if (const VarDecl *definition = variable.getDefinition())
    return definition;
  const VarDecl *tentative = variable.getMostRecentDecl()->getActingDefinition();
  return tentative != nullptr           ? tentative
         : variable.getAnyInitializer() ? variable.getInitializingDeclaration()
                                        : nullptr;
}

} // namespace

ModuleBuilder::ModuleBuilder(clang::Sema &sema, UnparsedCode &unparsed,
                             const llvm::StringSet<> &deviceUses, bool lacksOwnHeader)
    : sema(sema), ast(sema.getASTContext()), unparsed(unparsed), lacksOwnHeader(lacksOwnHeader),
      deviceUses(deviceUses),
      findsKernelsByName(llvm::any_of(
          ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(host::KernelLookupName)),
          std::mem_fn(&clang::Decl::isReferenced))) {
  module.positions.add({});
}

host::Module ModuleBuilder::build() && {
  const Declarations declarations(ast);
  for (const clang::NamedDecl *decl : declarations.invalid)
    unparsed.addInvalid(*decl);
  for (const FunctionDecl *function : declarations.functions)
    if (function->getIdentifier() != nullptr || llvm::isa<clang::CXXConstructorDecl>(function) ||
        llvm::isa<clang::CXXDestructorDecl>(function))
      named[identifierFor(*function)].push_back(function);
    else if (!clang::isLambdaCallOperator(function))
      named[""].push_back(function);
  for (const VarDecl *variable : declarations.variables)
    named[variable->getName()].push_back(variable);

  for (const VarDecl *variable : declarations.variables) {
    const auto *owner = llvm::dyn_cast_or_null<FunctionDecl>(variable->getParentFunctionOrMethod());
    if (!variable->hasAttr<clang::CUDASharedAttr>() &&
        (livesOnDevice(*variable) || (owner == nullptr && definitionOf(*variable) != nullptr)))
      symbolOf(*variable);
  }
  for (const FunctionDecl *function : declarations.functions) {
    if (function->isInvalidDecl() && !function->isTemplated() && runsOnHost(*function))
      symbolOf(function);
    const bool isCompiled =
        !function->isTemplated() && (runsOnHost(*function) || isKernel(*function));
    if (isCompiled && function->isDefined() && !function->isImplicit() && !function->isDeleted() &&
        !function->isDefaulted())
      symbolOf(function);
    if (isCompiled && function->hasAttr<clang::ConstructorAttr>())
      module.initializers.push_back(symbolOf(function));
  }
  for (; !pending.empty(); pending.pop_front())
    pending.front()();
  return std::move(module);
}

llvm::ArrayRef<const clang::NamedDecl *>
ModuleBuilder::declarationsNamed(llvm::StringRef word) const {
  const auto found = named.find(word);
  return found != named.end() ? llvm::ArrayRef(found->second)
                              : llvm::ArrayRef<const clang::NamedDecl *>();
}

host::PositionId ModuleBuilder::positionOf(clang::SourceLocation location) {
  const clang::SourceManager &sources = ast.getSourceManager();
  if (location.isInvalid())
    return {};
  const auto [entry, isNew] =
      positions.try_emplace(sources.getDecomposedLoc(sources.getFileLoc(location)));
  if (isNew)
    entry->second = module.positions.add(frontend::positionOf(sources, location));
  return entry->second;
}

Symbol ModuleBuilder::describe(const FunctionDecl &function) {
  using Kind = host::Function::Kind;
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
  Symbol symbol{.identifier = identifierFor(function),
                .position = positionOf(function.getLocation()),
                .what =
                    host::Function{isKernel(function)                               ? Kind::Kernel
                                   : function.isInvalidDecl() && !function.isMain() ? Kind::Invalid
                                   : function.isMain()                              ? Kind::Main
                                   : method != nullptr && method->isVirtual()       ? Kind::Virtual
                                                                                    : Kind::Plain}};
  if (isOfLibrary(function) && !isKernel(function)) {
    // Only its name says so, and the program may well define it.
    if (function.isExternC() && function.getLocation().isValid() && !function.isImplicit() &&
        !ast.getSourceManager().isInSystemHeader(function.getLocation()))
      symbol.linkName = symbol.identifier;
    return symbol;
  }
  // An instance that did not compile has no body, and no other file has a better one.
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  symbol.isDefined =
      function.isDefined() || function.isImplicit() || function.isInvalidDecl() ||
      (pattern != nullptr && pattern->isDefined() && !isKernel(function) &&
       function.getTemplateSpecializationKind() != clang::TSK_ExplicitInstantiationDeclaration);
  if (function.isImplicit() && method == nullptr)
    symbol.isDefined = false;
  if (function.isTemplated() || function.isInvalidDecl())
    return symbol;
  if (function.isExternallyVisible() || isKernel(function))
    symbol.linkName = linkNameOf(function);
  if (function.isExternallyVisible())
    symbol.linkage = function.isDefined() ? linkageFor(ast.GetGVALinkageForFunction(&function))
                                          : Symbol::Linkage::Inline;
  symbol.isDeclaredInHeader = hasPrototypeInHeader(function);
  symbol.isExposedToDevice = deviceUses.contains(
      symbol.linkName.empty() && !deviceUses.empty() ? linkNameOf(function) : symbol.linkName);
  return symbol;
}

SymbolId ModuleBuilder::symbolOf(const FunctionDecl *function) {
  function = representativeOf(function);
  if (const auto found = symbols.find(function); found != symbols.end())
    return found->second;
  const SymbolId id = symbols[function] = module.symbols.add(describe(*function));
  if (!isKernel(*function))
    pending.emplace_back([this, id, function] {
      host::Function made = std::get<host::Function>(module.symbols[id].what);
      bool hasCode = module.symbols[id].isDefined;
      if (isOfLibrary(*function) || !runsOnHost(*function)) {
        made.library = describeLibraryFunction(*this, *function);
        hasCode = function->getBody() != nullptr && !function->isTemplated() &&
                  runsOnHost(*function) && !host::isModelled(made.library->name) &&
                  module.symbols.size() < MaxSymbolsForLibraryCode;
      }
      if (hasCode)
        made.code = FunctionImporter::importFunction(*this, *function);
      module.symbols[id].what = std::move(made);
    });
  return id;
}

SymbolId ModuleBuilder::symbolOf(const VarDecl &variable) {
  const VarDecl *canonical = variable.getCanonicalDecl();
  if (const auto found = symbols.find(canonical); found != symbols.end())
    return found->second;
  const VarDecl *definition = variable.isInvalidDecl() ? nullptr : definitionOf(variable);
  const VarDecl &latest = definition != nullptr ? *definition : *variable.getMostRecentDecl();
  const bool isOnDevice = livesOnDevice(latest);
  Symbol symbol{.identifier = variable.getNameAsString(),
                .position = positionOf(latest.getLocation()),
                .isDefined = definition != nullptr,
                .what = host::Variable{.bytes = sizeOf(ast, latest.getType()),
                                       .isConstant = latest.getType()->isReferenceType() ||
                                                     isImmutable(ast, latest.getType()),
                                       .isOnDevice = isOnDevice,
                                       .isManaged = latest.hasAttr<clang::SwiftAttrAttr>()}};
  if (isOnDevice || (variable.isExternallyVisible() && !isOfLibrary(variable)))
    symbol.linkName = linkNameOf(latest);
  if (variable.isExternallyVisible())
    symbol.linkage = definition != nullptr && definition->hasGlobalStorage()
                         ? linkageFor(ast.GetGVALinkageForVariable(definition))
                         : Symbol::Linkage::External;
  symbol.isExposedToDevice = isOnDevice && deviceUses.contains(symbol.linkName);
  const SymbolId id = symbols[canonical] = module.symbols.add(std::move(symbol));
  if (definition != nullptr)
    defineVariable(id, *definition);
  return id;
}

void ModuleBuilder::defineVariable(SymbolId id, const VarDecl &definition) {
  std::optional<host::Image> image = imageOf(*this, definition);
  std::optional<SymbolId> initializer;
  const bool isComputed = !image && !definition.isLocalVarDecl();
  // Until it is initialised, it is all zeros.
  if (!image && definition.hasGlobalStorage())
    image.emplace();
  if (!definition.isLocalVarDecl() &&
      (isComputed || (needsDestructor(definition.getType()) && !isOfLibrary(definition)))) {
    const SymbolId helper = addHelper(definition.getLocation(), [this, &definition, isComputed] {
      return FunctionImporter::importInitializer(*this, definition, isComputed);
    });
    module.initializers.push_back(helper);
    if (isComputed)
      initializer = helper;
  }
  auto &variable = std::get<host::Variable>(module.symbols[id].what);
  // A local one is initialised where it is declared, and so changes.
  variable.isConstant &= !definition.isLocalVarDecl() || hasImage(definition);
  variable.image = std::move(image);
  variable.initializer = initializer;
}

bool ModuleBuilder::hasImage(const VarDecl &variable) {
  return imageOf(*this, variable).has_value();
}

SymbolId ModuleBuilder::libraryFunction(llvm::StringRef name) {
  const auto [entry, isNew] = libraryFunctions.try_emplace(name);
  if (isNew)
    entry->second = module.symbols.add(
        {.identifier = name.str(),
         .what = host::Function{.library = host::LibraryFunction{.name = name.str()}}});
  return entry->second;
}

SymbolId ModuleBuilder::addHelper(clang::SourceLocation location,
                                  std::function<host::Code()> makeCode) {
  const SymbolId id = module.symbols.add({.position = positionOf(location), .isDefined = true});
  pending.emplace_back([this, id, makeCode = std::move(makeCode)] {
    host::Code code = makeCode();
    module.symbols[id].what = host::Function{.code = std::move(code)};
  });
  return id;
}

std::optional<SymbolId> ModuleBuilder::wordOf(const clang::StringLiteral &literal) {
  constexpr size_t MaxWordLength = 16;
  const llvm::StringRef word = literal.getBytes();
  if (!literal.isOrdinary() || (word.size() > MaxWordLength && !findsKernelsByName) ||
      !llvm::all_of(word,
                    [](char each) { return llvm::isAlnum(each) || each == '_' || each == '-'; }))
    return std::nullopt;
  const auto [entry, isNew] = words.try_emplace(word);
  if (!isNew)
    return entry->second;
  host::Variable variable{.bytes = word.size() + 1,
                          .isConstant = true,
                          .image = host::Image{{word.bytes_begin(), word.bytes_end()}}};
  if (findsKernelsByName && !word.empty())
    variable.namedKernel =
        module.symbols.add({.identifier = word.str(),
                            .linkName = word.str(),
                            .linkage = Symbol::Linkage::ByName,
                            .what = host::Function{host::Function::Kind::Kernel}});
  return entry->second = module.symbols.add({.isDefined = true, .what = std::move(variable)});
}

SymbolId ModuleBuilder::unknownText() {
  if (!text)
    text = module.symbols.add({.isDefined = true, .what = host::Variable{.isConstant = true}});
  return *text;
}

SymbolId ModuleBuilder::addFlag(const VarDecl &guarded) {
  Symbol flag = module.symbols[symbolOf(guarded)];
  if (!flag.linkName.empty())
    flag.linkName += ".guard";
  flag.what = host::Variable{.bytes = 1, .image = host::Image()};
  return module.symbols.add(std::move(flag));
}

std::optional<SymbolId> ModuleBuilder::tableOf(const clang::CXXRecordDecl &record) {
  if (const auto found = symbols.find(&record); found != symbols.end())
    return found->second;
  const auto functions = virtualFunctionsOf(record);
  if (!functions)
    return std::nullopt;
  host::Image image;
  for (const auto [index, method] : llvm::enumerate(*functions))
    if (!method->isPureVirtual())
      image.pointers.push_back({8 * index, symbolOf(method), 0});
  return symbols[&record] = module.symbols.add(
             {.identifier = record.getNameAsString(),
              .isDefined = true,
              .what = host::Variable{
                  .bytes = 8 * functions->size(), .isConstant = true, .image = std::move(image)}});
}

std::optional<host::RecordId> ModuleBuilder::recordOf(clang::QualType type) {
  const clang::RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl();
  if (record == nullptr || !isOfLibrary(*record))
    return std::nullopt;
  if (const auto found = records.find(record); found != records.end())
    return found->second;
  const uint64_t bytes = sizeOf(ast, type);
  const host::RecordId id = records[record] = module.records.add({libraryNameOf(*record), bytes});
  if (bytes == 0 ||
      !isBuiltinFile(frontend::positionOf(ast.getSourceManager(), record->getLocation()).file))
    return id;
  std::vector<host::Record::Field> fields;
  for (const clang::FieldDecl *field : record->fields()) {
    const clang::QualType member = field->getType();
    fields.push_back({field->getNameAsString(), ast.getFieldOffset(field) / 8,
                      scalarTypeOf(ast, member),
                      recordOf(member->isPointerType() ? member->getPointeeType() : member)});
  }
  module.records[id].fields = std::move(fields);
  return id;
}

std::string linkNameOf(const clang::NamedDecl &decl) {
  if (decl.isInvalidDecl() || decl.isTemplated() ||
      llvm::cast<clang::ValueDecl>(decl).getType()->containsErrors())
    return {};
  const std::unique_ptr<clang::MangleContext> mangler(decl.getASTContext().createMangleContext());
  if (!mangler->shouldMangleDeclName(&decl))
    return decl.getNameAsString();
  clang::GlobalDecl global;
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&decl))
    global = {constructor, clang::Ctor_Complete};
  else if (const auto *destructor = dyn_cast<clang::CXXDestructorDecl>(&decl))
    global = {destructor, clang::Dtor_Complete};
  else if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    global = function->isReferenceableKernel()
                 ? clang::GlobalDecl(function, clang::KernelReferenceKind::Kernel)
                 : clang::GlobalDecl(function);
  else
    global = llvm::cast<VarDecl>(&decl);
  std::string name;
  llvm::raw_string_ostream out(name);
  mangler->mangleName(global, out);
  // A new mangler numbers all lambdas outside inline functions alike.
  if (name.find("$_") != std::string::npos)
    if (const auto *function = dyn_cast<FunctionDecl>(&decl))
      function->getNameForDiagnostic(out, decl.getASTContext().getPrintingPolicy(), true);
  return name;
}

llvm::StringSet<> findDeviceUses(clang::ASTContext &ast, const TokenLog &tokens,
                                 const std::vector<CompileError> &errors) {
  const Declarations declarations(ast);
  UnparsedCode unparsed(tokens, errors);
  for (const clang::NamedDecl *decl : declarations.invalid)
    unparsed.addInvalid(*decl);
  Mentions onDevice;
  Mentions onBoth;
  llvm::StringSet<> words;
  for (const FunctionDecl *function : declarations.functions) {
    if (function->isTemplated() ||
        (runsOnHost(*function) && !function->hasAttr<clang::CUDADeviceAttr>()))
      continue;
    Mentions &mentions = runsOnHost(*function) ? onBoth : onDevice;
    mentions.add(function->getBody());
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(function))
      for (const clang::CXXCtorInitializer *initializer : constructor->inits())
        mentions.add(initializer->getInit());
    if (unparsed.isEmpty() || runsOnHost(*function))
      continue;
    if (const auto span = unparsed.spanOf(patternOf(*function).getSourceRange());
        span && (unparsed.touch(*span) || unparsed.spoilWhole(*function)))
      words.insert_range(unparsed.wordsIn({span->first, span->last}).keys());
  }
  for (const VarDecl *variable : declarations.variables)
    if (livesOnDevice(*variable))
      onDevice.add(variable->getAnyInitializer());

  llvm::StringSet<> names;
  for (const VarDecl *variable : declarations.variables)
    if (livesOnDevice(*variable) && !variable->hasAttr<clang::CUDAConstantAttr>() &&
        (onDevice.exposed.contains(variable) || onBoth.exposed.contains(variable) ||
         words.contains(variable->getName()) ||
         llvm::any_of(onDevice.assemblies,
                      [&](llvm::StringRef text) { return text.contains(variable->getName()); })))
      names.insert(linkNameOf(*variable));
  for (const FunctionDecl *function : onDevice.functions)
    if (!isOfLibrary(*function) && (isKernel(*function) || runsOnHost(*function)))
      names.insert(linkNameOf(*function));
  names.erase("");
  return names;
}

host::Module importHostCode(clang::Sema &sema, const TokenLog &tokens,
                            const std::vector<CompileError> &errors,
                            const llvm::StringSet<> &deviceUses, bool lacksOwnHeader) {
  UnparsedCode unparsed(tokens, errors);
  return ModuleBuilder(sema, unparsed, deviceUses, lacksOwnHeader).build();
}

} // namespace gpuproof::frontend
