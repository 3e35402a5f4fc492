#include "frontend/recovery/ErrorLog.h"

#include "frontend/directives/DirectiveParser.h"
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/recovery/HeaderGaps.h"
#include "frontend/syntax/TokenLog.h"
#include "frontend/syntax/Uses.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::frontend {
namespace {

namespace diag = clang::diag;
using Engine = clang::DiagnosticsEngine;

CompileError::Kind kindOf(Engine::Level level, unsigned id, llvm::StringRef message) {
  if (id >= diag::DIAG_UPPER_LIMIT)
    return CompileError::Kind::Limit;
  if (level == Engine::Fatal)
    return CompileError::Kind::Fatal;
  if (id >= diag::DIAG_START_LEX && id < diag::DIAG_START_PARSE)
    return CompileError::Kind::Preprocessing;
  if (id < diag::DIAG_START_AST && id != diag::err_expected_class_name)
    return CompileError::Kind::Syntax;
  if (id == diag::err_cuda_device_kernel_launch_require_rdc)
    return CompileError::Kind::NestedLaunch;
  if (message.ends_with("in namespace 'std'") || message.ends_with("in namespace 'cuda::std'") ||
      message.contains("'operator new'"))
    return CompileError::Kind::LibraryName;
  return id == diag::err_shared_var_init ? CompileError::Kind::SharedInitializer
                                         : CompileError::Kind::Other;
}

/// The first name that the message quotes.
std::string nameIn(llvm::StringRef message) {
  return message.split('\'').second.split('\'').first.str();
}

/// The name that a message is about, where it may quote types first or only.
std::string subjectOf(const clang::Diagnostic &info) {
  const clang::SourceManager &sources = info.getSourceManager();
  const char *start = sources.getCharacterData(sources.getSpellingLoc(info.getLocation()));
  return llvm::StringRef(start, std::strcspn(start, "\r\n"))
      .take_while([](char c) { return llvm::isAlnum(c) || c == '_'; })
      .str();
}

/// Programs that build their kernels at run time pass sizes and types as macros. Sizes are in
/// capitals by custom.
bool mayLackMacro(unsigned id, llvm::StringRef name, bool isOpenCl) {
  const bool isType = id == diag::err_unknown_typename;
  const bool isCall = id == diag::ext_implicit_function_decl_c99;
  if (!isType && !isCall && id != diag::err_undeclared_var_use)
    return false;
  return !name.starts_with('_') && ((isOpenCl && !isCall) || (!isType && name.upper() == name));
}

} // namespace

void ErrorLog::HandleDiagnostic(Engine::Level level, const clang::Diagnostic &info) {
  DiagnosticConsumer::HandleDiagnostic(level, info);
  llvm::SmallString<128> message;
  info.FormatDiagnostic(message);
  Position position{path};
  if (info.getLocation().isValid())
    position = positionOf(info.getSourceManager(), info.getLocation());

  // A template that our headers only declare needs no definition, even if it is given a lambda.
  const bool isError =
      level >= Engine::Error &&
      !(info.getID() == diag::err_undefined_internal_type && isBuiltinFile(position.file));
  if (level != Engine::Note)
    takesNotes = isError;
  if (isError)
    addError(level, info, {position, message.str().str()});
  else if (takesNotes)
    addNote(info, {position, message.str().str()});
}

void ErrorLog::addError(Engine::Level level, const clang::Diagnostic &info, Diagnostic diagnostic) {
  const unsigned id = info.getID();
  const CompileError::Kind kind = kindOf(level, id, diagnostic.message);
  std::string name = nameIn(diagnostic.message);
  if (name.empty() && isFailedLookup(id))
    name = subjectOf(info);
  const bool isCuda = sema != nullptr && sema->getLangOpts().CUDA && info.getLocation().isValid();
  const bool isGap = isCuda && mayBeGap(info, name, *sema);
  callee = isCuda && isFailedCall(id) ? name : "";
  if (sema != nullptr && !isGap && mayLackMacro(id, name, sema->getLangOpts().OpenCL))
    diagnostic.message += ": if it is a macro that the host defines, pass -D" + name + "=...";
  CompileError &error =
      errors.emplace_back(CompileError{.diagnostic = std::move(diagnostic),
                                       .kind = kind,
                                       .undeclared = isFailedLookup(id) ? name : "",
                                       .isGap = isGap,
                                       .location = info.getLocation(),
                                       .spelling = info.getLocation(),
                                       .tokensRead = tokens.size()});
  isRedefinition = llvm::is_contained<unsigned>(
      {diag::err_redefinition, diag::err_redefinition_different_typedef,
       diag::err_redefinition_different_kind, diag::err_redefinition_different_type,
       diag::err_redefinition_of_enumerator, diag::err_tag_definition_of_typedef,
       diag::err_cuda_ovl_target},
      id);
  if (isRedefinition)
    error.name = subjectOf(info);
  if (sema != nullptr)
    addContexts(error);
  // NVCC includes much of the C library unasked. Host code can do without it.
  if (isCuda && isFailedLookup(id) && llvm::none_of(error.contexts, [](const clang::Decl *context) {
        return belongsToHost(*context);
      }))
    error.kind = CompileError::Kind::LibraryName;
}

void ErrorLog::addNote(const clang::Diagnostic &info, Diagnostic::Note note) {
  CompileError &error = errors.back();
  error.isGap |= sema != nullptr && sema->getLangOpts().CUDA && mayShowGap(info, callee);
  if (isBuiltinFile(note.position.file)) {
    if (isRedefinition && note.position.file.starts_with(BuiltinFolder) &&
        !isBuiltinFile(error.diagnostic.position.file))
      error.kind = CompileError::Kind::NameTaken;
  } else if (isBuiltinFile(error.diagnostic.position.file)) {
    error.diagnostic.position = note.position;
  } else {
    error.diagnostic.notes.push_back(std::move(note));
  }
}

void ErrorLog::addContexts(CompileError &error) const {
  for (const clang::DeclContext *scope = sema->CurContext; scope != nullptr;
       scope = scope->getLexicalParent())
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(scope))
      error.contexts.push_back(function);
  for (const auto &step : llvm::reverse(sema->CodeSynthesisContexts)) {
    if (!step.isInstantiationRecord())
      continue;
    error.isInInstance = true;
    error.location = step.PointOfInstantiation;
    // That one use of a template fails says nothing of the others.
    if (step.Entity != nullptr && !step.Entity->isTemplated())
      error.contexts.push_back(step.Entity);
  }
}

} // namespace gpuproof::frontend
