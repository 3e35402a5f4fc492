// Walks all the user's code once, to see what mentions what.
#include "frontend/host/CallGraph.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::frontend::host {
namespace {

using namespace clang;

constexpr StringRef ParallelDirective = "omp parallel";

bool runsOnHost(Function function) {
  return !isKernel(function) &&
         (!function->hasAttr<CUDADeviceAttr>() || function->hasAttr<CUDAHostAttr>());
}

void note(const ValueDecl *decl, bool isOnlyRead, Mentions &mentions) {
  if (const auto *function = dyn_cast_or_null<FunctionDecl>(decl)) {
    mentions.functions.insert(representativeOf(function));
    mentions.mayLaunch |= isKernel(function) || (function->getIdentifier() != nullptr &&
                                                 function->getName().starts_with("cudaLaunch"));
  } else if (const auto *variable = dyn_cast_or_null<VarDecl>(decl)) {
    mentions.variables.insert(variable->getCanonicalDecl());
    if (!isOnlyRead)
      mentions.exposed.insert(variable->getCanonicalDecl());
  } else if (const auto *binding = dyn_cast_or_null<BindingDecl>(decl)) {
    note(binding->getDecomposedDecl(), false, mentions);
  }
}

/// What a name in a template may turn out to be.
void noteCandidates(const OverloadExpr &overloads, Mentions &mentions) {
  for (const NamedDecl *found : overloads.decls()) {
    const NamedDecl *candidate = found->getUnderlyingDecl();
    if (isOfLibrary(*candidate))
      continue;
    if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(candidate))
      for (Function instance : pattern->specializations())
        note(instance, false, mentions);
    note(candidate->getAsFunction(), false, mentions);
  }
}

/// The variable of which `code` reads the value, or that of a member.
const DeclRefExpr *variableReadBy(const Stmt &code) {
  const auto *cast = dyn_cast<ImplicitCastExpr>(&code);
  if (cast == nullptr || cast->getCastKind() != CK_LValueToRValue)
    return nullptr;
  const Expr *place = cast->getSubExpr()->IgnoreParens();
  for (const MemberExpr *member = nullptr; (member = dyn_cast<MemberExpr>(place)) != nullptr &&
                                           isa<FieldDecl>(member->getMemberDecl());)
    place = member->getBase()->IgnoreParens();
  return dyn_cast<DeclRefExpr>(place);
}

void collect(const Stmt *root, Mentions &mentions) {
  for (SmallVector<const Stmt *, 32> pending{root}; !pending.empty();) {
    const Stmt *code = pending.pop_back_val();
    if (code == nullptr)
      continue;
    if (const DeclRefExpr *read = variableReadBy(*code)) {
      note(read->getDecl(), true, mentions);
      continue;
    }
    if (const auto *lambda = dyn_cast<LambdaExpr>(code)) {
      mentions.declarations.push_back(lambda->getLambdaClass());
      llvm::append_range(pending, lambda->capture_inits());
      continue;
    }
    if (const auto *reference = dyn_cast<DeclRefExpr>(code))
      note(reference->getDecl(), false, mentions);
    else if (const auto *overloads = dyn_cast<OverloadExpr>(code))
      noteCandidates(*overloads, mentions);
    else if (const auto *member = dyn_cast<MemberExpr>(code))
      note(member->getMemberDecl(), false, mentions);
    else if (const auto *construction = dyn_cast<CXXConstructExpr>(code))
      note(construction->getConstructor(), false, mentions);
    else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(code))
      note(inherited->getConstructor(), false, mentions);
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(code))
      pending.push_back(argument->getExpr());
    else if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(code))
      pending.push_back(initializer->getExpr());
    else if (const auto *copy = dyn_cast<ArrayInitLoopExpr>(code))
      pending.push_back(copy->getCommonExpr()->getSourceExpr());
    else if (const auto *list = dyn_cast<InitListExpr>(code))
      pending.push_back(list->getArrayFiller());
    else if (const auto *call = dyn_cast<CallExpr>(code))
      mentions.mayLaunch |= call->getDirectCallee() == nullptr;
    else if (const auto *statement = dyn_cast<DeclStmt>(code))
      llvm::append_range(mentions.declarations, statement->decls());
    mentions.hasJump |=
        isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt, LabelStmt, SwitchCase>(
            code);
    llvm::append_range(pending, code->children());
  }
}

using Classes = llvm::SmallSetVector<const CXXRecordDecl *, 8>;

void addClasses(llvm::ArrayRef<TemplateArgument> arguments, Classes &classes) {
  for (const TemplateArgument &argument : arguments) {
    if (argument.getKind() == TemplateArgument::Pack)
      addClasses(argument.pack_elements(), classes);
    else if (argument.getKind() == TemplateArgument::Type)
      if (const CXXRecordDecl *record = argument.getAsType()
                                            .getNonReferenceType()
                                            ->getPointeeOrArrayElementType()
                                            ->getAsCXXRecordDecl())
        classes.insert(record);
  }
}

/// The classes that a function or its class is instantiated with, however indirectly.
Classes classesGivenTo(Function function) {
  Classes classes;
  if (const auto *method = dyn_cast<CXXMethodDecl>(function))
    classes.insert(method->getParent());
  if (const TemplateArgumentList *arguments = function->getTemplateSpecializationArgs())
    addClasses(arguments->asArray(), classes);
  for (size_t next = 0; next < classes.size(); ++next) {
    const CXXRecordDecl *record = classes[next];
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record)) {
      addClasses(instance->getTemplateArgs().asArray(), classes);
      if (!instance->hasDefinition())
        classes.insert(instance->getSpecializedTemplate()->getTemplatedDecl());
    }
    if (record->hasDefinition() && !isOfLibrary(*record))
      for (const CXXBaseSpecifier &base : record->bases())
        if (const CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl())
          classes.insert(inherited);
  }
  classes.remove_if(
      [](const CXXRecordDecl *record) { return isOfLibrary(*record) || !record->hasDefinition(); });
  return classes;
}

/// The bodies of the standard library are not parsed. They may call the constructors and operators
/// of the classes that they are given, even those that Clang so never instantiates.
void collectCallbacks(Function function, Mentions &mentions) {
  const FunctionTemplateDecl *primary = function->getPrimaryTemplate();
  const bool forwardsArguments =
      primary != nullptr && primary->getTemplateParameters()->hasParameterPack();
  for (const CXXRecordDecl *record : classesGivenTo(function))
    for (const Decl *member : record->getDefinition()->decls()) {
      Function method = member->getAsFunction();
      if (method == nullptr)
        continue;
      const auto *constructor = dyn_cast<CXXConstructorDecl>(method);
      if (constructor == nullptr ? !method->isOverloadedOperator()
                                 : !forwardsArguments && !constructor->isDefaultConstructor() &&
                                       !constructor->isCopyOrMoveConstructor())
        continue;
      Function pattern = method->hasBody() ? nullptr : method->getTemplateInstantiationPattern();
      note(pattern != nullptr ? pattern : method, false, mentions);
    }
  // A template is not run, so what it mentions is the caller's. This adds to the list.
  for (size_t next = 0; next < mentions.functions.size();)
    if (Function used = mentions.functions[next++]; used->isTemplated() && !isKernel(used))
      collect(used->getBody(), mentions);
}

StringRef textOf(Function function) {
  const ASTContext &ast = function->getASTContext();
  const SourceManager &sources = ast.getSourceManager();
  return Lexer::getSourceText(sources.getExpansionRange(function->getSourceRange()), sources,
                              ast.getLangOpts());
}

/// The file is parsed for the device, so the host's compiler would see other code here.
bool testsArchitecture(Function function) { return textOf(function).contains("__CUDA_ARCH__"); }

} // namespace

Function representativeOf(Function function) {
  if (const auto *method = dyn_cast<CXXMethodDecl>(function);
      method != nullptr && method->isLambdaStaticInvoker()) {
    Function called = method->getParent()->getLambdaCallOperator();
    void *position = nullptr;
    if (const TemplateArgumentList *arguments = method->getTemplateSpecializationArgs())
      called = called->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(),
                                                                          position);
    if (called != nullptr)
      return called;
  }
  const FunctionDecl *definition = function->getDefinition();
  return definition != nullptr ? definition : function->getCanonicalDecl();
}

bool isKernel(Function function) { return function->hasAttr<CUDAGlobalAttr>(); }

bool isOfLibrary(const Decl &decl) {
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  if (const auto *function = dyn_cast<FunctionDecl>(&decl);
      function != nullptr && function->getBuiltinID() != 0 && !function->isDefined())
    return true;
  return decl.getLocation().isInvalid() ||
         sources.isInSystemHeader(sources.getExpansionLoc(decl.getLocation()));
}

CallGraph::CallGraph(const DeclContext &unit, UnparsedCode &unparsed) : unparsed(unparsed) {
  for (const Decl *decl : unit.noload_decls())
    if (!isOfLibrary(*decl))
      pending.push_back(decl);
  // A visit adds to the list.
  for (size_t next = 0; next < pending.size();)
    if (const Decl *decl = pending[next++]; decl != nullptr && visited.insert(decl).second) {
      if (const auto *named = dyn_cast<NamedDecl>(decl); named != nullptr && decl->isInvalidDecl())
        unparsed.addInvalid(*named);
      visit(*decl);
    }
  for (Function function : llvm::make_first_range(functions))
    if (!isOfLibrary(*function) && !function->isImplicit() && runsOnHost(function) &&
        (!unparsed.isEmpty() || unreadable.contains(function)))
      mentionByName(function);
  for (const VarDecl *variable : globals)
    if (variable->isInvalidDecl() || (variable->hasInit() && variable->getInit()->containsErrors()))
      mentionByName(*variable);
  findLaunching();
}

Mentions CallGraph::mentionsOf(const Stmt &code) {
  Mentions mentions;
  collect(&code, mentions);
  return mentions;
}

void CallGraph::visit(const Decl &decl) {
  if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    if (!function->isTemplated())
      addFunction(representativeOf(function));
  } else if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
    if (variable->hasGlobalStorage() && !variable->isTemplated())
      addGlobal(*variable);
  } else if (const auto *functionTemplate = dyn_cast<FunctionTemplateDecl>(&decl)) {
    llvm::append_range(pending, functionTemplate->specializations());
    // A call that Clang dropped may be of an instance that it never made.
    if (!unparsed.isEmpty())
      functions.insert({representativeOf(functionTemplate->getTemplatedDecl()), {}});
  } else if (const auto *classTemplate = dyn_cast<ClassTemplateDecl>(&decl)) {
    llvm::append_range(pending, classTemplate->specializations());
  } else if (const auto *friendship = dyn_cast<FriendDecl>(&decl)) {
    pending.push_back(friendship->getFriendDecl());
  } else if (const auto *scope = dyn_cast<DeclContext>(&decl)) {
    if (!isOfLibrary(decl))
      llvm::append_range(pending, scope->noload_decls());
  }
}

void CallGraph::addFunction(Function function) {
  if (!functions.insert({function, {}}).second)
    return;
  hasMain |= function->isMain() && function->isDefined();
  if (function->hasAttr<ConstructorAttr>() && !isOfLibrary(*function))
    usedByGlobals.insert(function);
  if (!isOfLibrary(*function))
    llvm::append_range(pending, function->parameters());
  if (function->getBody() == nullptr && isOfLibrary(*function) &&
      function->getEnclosingNamespaceContext()->isStdNamespace()) {
    collectCallbacks(function, functions[function]);
    follow(functions[function]);
  }
  if (!function->doesThisDeclarationHaveABody() || function->getBody() == nullptr ||
      (isOfLibrary(*function) && !runsOnHost(function)))
    return;
  if (runsOnHost(function) && !isOfLibrary(*function) && testsArchitecture(function))
    unreadable.insert(function);
  if (!isOfLibrary(*function) && textOf(function).contains(ParallelDirective))
    parallel.insert(function);
  Mentions &mentions = functions[function];
  collect(function->getBody(), mentions);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      collect(initializer->getInit(), mentions);
  follow(mentions);
}

void CallGraph::addGlobal(const VarDecl &variable) {
  globals.insert(variable.getCanonicalDecl());
  // An `instantiate` directive takes the kernel's address, for no launch.
  if (variable.getInit() == nullptr ||
      (variable.getIdentifier() != nullptr && variable.getName().starts_with("__gpuproof_")))
    return;
  const Mentions mentions = mentionsOf(*variable.getInit());
  usedByGlobals.insert_range(mentions.functions);
  exposedByGlobals.insert_range(mentions.exposed);
  follow(mentions);
}

void CallGraph::follow(const Mentions &mentions) {
  llvm::append_range(pending, mentions.functions);
  llvm::append_range(pending, mentions.declarations);
  for (const VarDecl *variable : mentions.variables)
    if (variable->hasGlobalStorage())
      pending.push_back(variable->getDefinition());
  exposed.insert_range(mentions.exposed);
}

/// Operators are called by no name, and lambdas by that of a variable.
SmallVector<Function> CallGraph::functionsNamed(const llvm::StringSet<> &words) const {
  const auto isNamed = [&](Function function) {
    const NamedDecl *named = function;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      named = constructor->getParent();
    return !isOfLibrary(*function) &&
           (named->getIdentifier() != nullptr ? words.contains(named->getName())
                                              : function->isOverloadedOperator());
  };
  return llvm::to_vector(llvm::make_filter_range(llvm::make_first_range(functions), isNamed));
}

/// Code that the tree may not show can use whatever it names.
void CallGraph::mentionByName(Function function) {
  Function instanceOf = function->getTemplateInstantiationPattern();
  Function pattern = instanceOf != nullptr ? instanceOf : function;
  if (!pattern->doesThisDeclarationHaveABody() || pattern->getBody() == nullptr)
    return;
  const auto span = unparsed.spanOf({pattern->getLocation(), pattern->getEndLoc()});
  if (!span || unparsed.spoilWhole(*function) || unparsed.spoilWhole(*pattern) ||
      function->isTemplated() || (function->getBody() == nullptr && function->isUsed()))
    unreadable.insert(function);
  else if (unparsed.touch(*span))
    lapsed.insert(function);
  if (!unreadable.contains(function) && !lapsed.contains(function))
    return;

  llvm::StringSet<> words = span ? unparsed.wordsIn(*span) : llvm::StringSet<>();
  SmallVector<StringRef> written;
  if (unreadable.contains(function))
    llvm::SplitString(textOf(pattern), written, " \t\r\n(){}[]<>,;:&*=.?!+-");
  words.insert_range(written);
  Mentions &mentions = functions[function];
  for (Function named : functionsNamed(words))
    if (named != function && named->getIdentifier() != function->getIdentifier())
      note(named, false, mentions);
  // A template stands only for the instances that are missing, and its tokens are theirs.
  if (!function->isTemplated())
    for (const VarDecl *variable : globals)
      if (variable->getIdentifier() != nullptr && words.contains(variable->getName()))
        exposed.insert(variable);
}

void CallGraph::mentionByName(const VarDecl &variable) {
  exposed.insert(&variable);
  if (const auto name = unparsed.tokens.find(variable.getLocation()))
    for (Function named :
         functionsNamed(unparsed.wordsIn(unparsed.tokens.declarationAt(*name, false))))
      if (named->getIdentifier() != nullptr)
        usedByGlobals.insert(named);
}

void CallGraph::findLaunching() {
  SmallVector<Function> found;
  for (const auto &[function, mentions] : functions) {
    for (Function used : mentions.functions)
      users[used].push_back(function);
    // A template of a library may be given the user's kernel as its argument.
    const auto isOwnKernel = [](Function used) { return isKernel(used) && !isOfLibrary(*used); };
    if (mentions.mayLaunch &&
        (!isOfLibrary(*function) || llvm::any_of(mentions.functions, isOwnKernel)))
      found.push_back(function);
  }
  while (!found.empty())
    if (Function function = found.pop_back_val(); launching.insert(function).second)
      llvm::append_range(found, users[function]);
}

bool CallGraph::isReadable(Function function) const {
  return function->doesThisDeclarationHaveABody() && function->getBody() != nullptr &&
         functions.contains(function) && !unreadable.contains(function) &&
         !function->isTemplated() && runsOnHost(function);
}

const char *CallGraph::parallelDirectiveOf(Function function, const Stmt &statement) const {
  if (!parallel.contains(function) || statement.getBeginLoc().isInvalid())
    return nullptr;
  const SourceManager &sources = function->getASTContext().getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(statement.getBeginLoc());
  StringRef before = sources.getBufferData(file).take_front(offset);
  before = before.substr(before.find_last_of(";{}") + 1);
  const size_t start = before.rfind(ParallelDirective);
  return start != StringRef::npos ? before.substr(start).begin() : nullptr;
}

bool CallGraph::mayLaunch(const Stmt &code) {
  const auto [entry, isNew] = launchingCode.try_emplace(&code);
  if (isNew) {
    const Mentions mentions = mentionsOf(code);
    entry->second = mentions.mayLaunch || llvm::any_of(mentions.functions, [&](Function function) {
                      return mayLaunch(function);
                    });
  }
  return entry->second;
}

bool CallGraph::neverChanges(const VarDecl &variable) const {
  const CXXRecordDecl *record =
      variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record != nullptr && (!record->hasDefinition() || record->hasMutableFields()))
    return false;
  // A constructor that runs may hand out the object's address.
  const VarDecl *owner = variable.getInitializingDeclaration();
  const bool isConstructed = record != nullptr && !record->isAggregate() && owner != nullptr &&
                             owner->hasInit() && !owner->hasConstantInitialization();
  return variable.getType().isConstant(variable.getASTContext()) ||
         (!variable.isExternallyVisible() && !isConstructed &&
          globals.contains(variable.getCanonicalDecl()) &&
          !exposed.contains(variable.getCanonicalDecl()));
}

llvm::SetVector<Function> CallGraph::entries() const {
  llvm::SetVector<Function> entries;
  llvm::DenseSet<Function> mentioned;
  for (const auto &[function, mentions] : functions)
    for (Function used : mentions.functions) {
      if (used != function && !function->isTemplated())
        mentioned.insert(used);
      if (!runsOnHost(function) && (isKernel(used) || (runsOnHost(used) && mayLaunch(used))))
        entries.insert(used);
    }
  for (Function function : usedByGlobals)
    if (isKernel(function) || mayLaunch(function))
      entries.insert(function);
  for (const auto &entry : functions) {
    Function function = entry.first;
    if (!mayLaunch(function) || !runsOnHost(function) || isOfLibrary(*function) ||
        function->isTemplated())
      continue;
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    // Another file that calls an inline function or a template has a copy of its own.
    const GVALinkage linkage = function->getASTContext().GetGVALinkageForFunction(function);
    if (!mentioned.contains(function) || function->isMain() || isa<CXXDestructorDecl>(function) ||
        (method != nullptr && method->isVirtual()) ||
        (!hasMain && (linkage == GVA_StrongExternal || linkage == GVA_StrongODR)))
      entries.insert(function);
  }
  return entries;
}

std::vector<SmallVector<Function>> CallGraph::usersByDistance(Function kernel) const {
  std::vector<SmallVector<Function>> layers;
  llvm::DenseSet<Function> seen;
  for (SmallVector<Function> inner{kernel};; inner = layers.back()) {
    SmallVector<Function> outer;
    for (Function used : inner)
      for (Function user : users.lookup(used))
        if (isReadable(user) && seen.insert(user).second)
          outer.push_back(user);
    if (outer.empty())
      return layers;
    layers.push_back(std::move(outer));
  }
}

SmallVector<const VarDecl *> CallGraph::globalsAtStart() const {
  // The initialiser of one global may assign to others.
  llvm::SetVector<Function> reached = usedByGlobals;
  llvm::DenseSet<const VarDecl *> changed = exposedByGlobals;
  for (size_t next = 0; next < reached.size(); ++next) {
    Function function = reached[next];
    if (isKernel(function) || function->isTrivial())
      continue;
    if (!isOfLibrary(*function) && !function->isConstexpr())
      return {};
    if (const auto *found = functions.find(function); found != functions.end()) {
      reached.insert_range(found->second.functions);
      changed.insert_range(found->second.exposed);
    }
  }
  return llvm::to_vector(llvm::make_filter_range(globals, [&](const VarDecl *variable) {
    return !isOfLibrary(*variable) && !neverChanges(*variable) && !changed.contains(variable);
  }));
}

} // namespace gpuproof::frontend::host
