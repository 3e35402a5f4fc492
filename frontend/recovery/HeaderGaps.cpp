// Tells the errors that come of gaps in the built-in headers from the user's own.
#include "frontend/recovery/HeaderGaps.h"

#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/invocation/TorchHeaders.h"
#include "frontend/syntax/TokenLog.h"
#include "frontend/syntax/ToolkitNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

namespace gpuproof::frontend {
namespace {

namespace diag = clang::diag;
using clang::Decl;
using Engine = clang::DiagnosticsEngine;
using llvm::dyn_cast;

bool isInOurHeaders(clang::SourceLocation location, const clang::SourceManager &sources) {
  return sources.getFilename(sources.getExpansionLoc(location)).starts_with(BuiltinFolder);
}

llvm::StringRef outermostNamespaceOf(const clang::DeclContext *scope) {
  llvm::StringRef name;
  for (; scope != nullptr; scope = scope->getParent())
    if (const auto *space = dyn_cast<clang::NamespaceDecl>(scope))
      name = space->getName();
  return name;
}

/// The vector types are whole, and so is `dim3`.
bool isModel(const Decl &decl) {
  const auto *type = dyn_cast<clang::TagDecl>(&decl);
  const clang::ASTContext &ast = decl.getASTContext();
  return type != nullptr && isInOurHeaders(type->getLocation(), ast.getSourceManager()) &&
         type->lookup(&ast.Idents.get("__gpuproof_self")).empty() && type->getName() != "dim3";
}

/// The declaration, scope or type that an argument of the error stands for, or points to.
const Decl *argumentOf(const clang::Diagnostic &error, unsigned index) {
  if (index >= error.getNumArgs())
    return nullptr;
  const Engine::ArgumentKind kind = error.getArgKind(index);
  if (kind != Engine::ak_nameddecl && kind != Engine::ak_declcontext && kind != Engine::ak_qualtype)
    return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang keeps the arguments as integers.
  const void *raw = reinterpret_cast<const void *>(error.getRawArg(index));
  if (kind == Engine::ak_nameddecl)
    return static_cast<const clang::NamedDecl *>(raw);
  if (kind == Engine::ak_declcontext)
    return llvm::cast<Decl>(static_cast<const clang::DeclContext *>(raw));
  const clang::QualType type = clang::QualType::getFromOpaquePtr(raw);
  return type.isNull() ? nullptr
                       : type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
}

/// PyTorch's names are not listed, so any may be one of them.
bool mayDeclare(llvm::StringRef outermostNamespace, llvm::StringRef name) {
  return isTorchName(outermostNamespace) || toolkitDeclares(outermostNamespace, name);
}

bool isMadeVisible(llvm::StringRef name, const clang::Sema &sema) {
  const auto declares = [&](const clang::UsingDirectiveDecl *directive) {
    return mayDeclare(outermostNamespaceOf(directive->getNominatedNamespace()), name);
  };
  for (clang::Scope *scope = sema.getCurScope(); scope != nullptr; scope = scope->getParent())
    if (llvm::any_of(scope->using_directives(), declares))
      return true;
  for (const clang::DeclContext *scope = sema.CurContext; scope != nullptr;
       scope = scope->getParent())
    if (scope->isFileContext() && llvm::any_of(scope->using_directives(), declares))
      return true;
  return false;
}

bool followsQualifier(const clang::Diagnostic &error) {
  const clang::SourceManager &sources = error.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(error.getLocation());
  return sources.getBufferData(file).take_front(offset).ends_with("::");
}

bool isLackingName(const clang::Diagnostic &error, llvm::StringRef name, const clang::Sema &sema) {
  // These do not say where Clang looked.
  if ((error.getNumArgs() == 0 || error.getID() == diag::err_unknown_template_name) &&
      followsQualifier(error))
    return toolkitDeclaresAnywhere(name);
  const Decl *scope = argumentOf(error, 1);
  if (scope == nullptr || llvm::isa<clang::TranslationUnitDecl>(scope))
    return toolkitDeclares(GlobalScope, name) || isMadeVisible(name, sema) ||
           (isTorchName(name) && sema.getPreprocessor().isMacroDefined("TORCH_CHECK"));
  if (const auto *space = dyn_cast<clang::NamespaceDecl>(scope))
    return mayDeclare(outermostNamespaceOf(space), name);
  if (isModel(*scope) && isTorchName(outermostNamespaceOf(scope->getDeclContext())))
    return true;
  // The types of `threadIdx` and the like have all their members.
  return isModel(*scope) &&
         !llvm::cast<clang::TagDecl>(scope)->getName().starts_with("__gpuproof") &&
         toolkitDeclares(AnyClass, name);
}

/// Whether the code that the error points at starts as `cub::` does.
bool isQualifiedByLibrary(const clang::Diagnostic &error) {
  const clang::SourceManager &sources = error.getSourceManager();
  const char *start = sources.getCharacterData(sources.getSpellingLoc(error.getLocation()));
  const llvm::StringRef line(start, std::strcspn(start, "\r\n"));
  return line.contains("::") && isToolkitLibrary(line.ltrim(':').split("::").first);
}

/// Our `cuda::std` is the host's library, of which the device may call less.
bool mayBeOfLibcudacxx(const Decl &decl) {
  const clang::ASTContext &ast = decl.getASTContext();
  return outermostNamespaceOf(decl.getDeclContext()) == "std" &&
         !ast.getTranslationUnitDecl()->lookup(&ast.Idents.get("cuda")).empty();
}

} // namespace

bool isFailedLookup(unsigned id) {
  return llvm::is_contained<unsigned>(
      {diag::err_undeclared_var_use, diag::err_undeclared_use, diag::err_unknown_typename,
       diag::err_no_template, diag::err_no_member, diag::err_no_member_template,
       diag::err_typename_nested_not_found, diag::err_expected_class_name,
       diag::err_unknown_template_name, diag::err_expected_namespace_name},
      id);
}

bool isFailedCall(unsigned id) {
  return llvm::is_contained<unsigned>(
      {diag::err_ovl_no_viable_function_in_call, diag::err_ovl_no_viable_member_function_in_call,
       diag::err_ovl_ambiguous_call, diag::err_ovl_ambiguous_member_call,
       diag::err_template_arg_list_different_arity, diag::err_template_missing_args},
      id);
}

bool mayBeGap(const clang::Diagnostic &error, llvm::StringRef name, const clang::Sema &sema) {
  const unsigned id = error.getID();
  if (isFailedLookup(id) && isLackingName(error, name, sema))
    return true;
  // The assertions in our headers are the toolkit's.
  if (id < diag::DIAG_START_SEMA || id >= diag::DIAG_UPPER_LIMIT ||
      id == diag::err_static_assert_failed || id == diag::err_static_assert_requirement_failed)
    return false;
  if (isInOurHeaders(error.getLocation(), error.getSourceManager()))
    return true;
  if (isFailedLookup(id))
    return false;
  return isQualifiedByLibrary(error) ||
         llvm::any_of(llvm::seq(error.getNumArgs()), [&](unsigned index) {
           const Decl *decl = argumentOf(error, index);
           return decl != nullptr &&
                  (isModel(*decl) || (id == diag::err_ref_bad_target && mayBeOfLibcudacxx(*decl)));
         });
}

bool mayShowGap(const clang::Diagnostic &info, llvm::StringRef callee) {
  const unsigned note = info.getID();
  // Whoever's function it is, one of the toolkit's types may convert to another.
  if (note == diag::note_ovl_candidate_bad_conv &&
      llvm::count_if(llvm::seq(info.getNumArgs()), [&](unsigned index) {
        const Decl *decl = argumentOf(info, index);
        return decl != nullptr && isModel(*decl);
      }) == 2)
    return true;
  if (info.getLocation().isInvalid() ||
      !isInOurHeaders(info.getLocation(), info.getSourceManager()))
    return false;
  // Only a member that has no overloads is called with no choice among candidates.
  if (llvm::is_contained<unsigned>(
          {diag::note_parameter_here, diag::note_parameter_named_here, diag::note_callee_decl},
          note))
    return true;
  if (callee.empty())
    return false;
  const bool isGlobal = toolkitDeclares(GlobalScope, callee);
  if (note == diag::note_ovl_candidate_bad_target)
    return isGlobal;
  // We have the global functions with every number of arguments that they take.
  if (note == diag::note_ovl_candidate_arity || note == diag::note_ovl_candidate_arity_one)
    return !isGlobal && toolkitDeclaresAnywhere(callee);
  return toolkitDeclaresAnywhere(callee);
}

/// Clang drops a declaration that has a gap, and then misses each name that it was to declare.
std::set<size_t> errorsFromGaps(const TokenLog &tokens, llvm::ArrayRef<CompileError> errors) {
  std::set<size_t> found;
  std::set<size_t> clauses;
  for (const CompileError &error : errors)
    if (const auto token = tokens.find(error.spelling); token && error.isGap)
      clauses.insert(tokens.clauseAt(*token).first);
  // With the function that each was lost in, if any.
  std::set<std::pair<const Decl *, llvm::StringRef>> lost;
  for (const auto [index, error] : llvm::enumerate(errors)) {
    const auto token = tokens.find(error.spelling);
    const Decl *function = error.contexts.empty() ? nullptr : error.contexts.back();
    if (!error.isGap && !(token && clauses.contains(tokens.clauseAt(*token).first)) &&
        !lost.contains({function, error.undeclared}) && !lost.contains({nullptr, error.undeclared}))
      continue;
    found.insert(index);
    if (!token)
      continue;
    const TokenSpan clause = tokens.clauseAt(*token);
    clauses.insert(clause.first);
    for (const clang::Token &word : tokens[clause])
      if (word.is(clang::tok::identifier))
        lost.emplace(function, word.getIdentifierInfo()->getName());
  }
  return found;
}

} // namespace gpuproof::frontend
