#include "frontend/recovery/Repairs.h"

#include "frontend/recovery/ErrorLog.h"
#include "frontend/syntax/TokenLog.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

namespace gpuproof::frontend {
namespace {

constexpr std::string_view Shared = "__shared__";
/// Defined in the built-in headers.
constexpr std::string_view DisguisedShared = "__Shared__";

void disguiseShared(const CompileError &error, const TokenLog &tokens,
                    const clang::SourceManager &sources, Repairs &repairs) {
  const auto name = tokens.find(error.spelling);
  if (!name)
    return;
  // NVCC too rejects an initialiser that is written out.
  const TokenSpan clause = tokens.clauseAt(*name);
  const clang::Token *attribute = tokens.findAttribute(clause, "shared");
  if (attribute == nullptr || tokens.holds({*name, clause.last}, clang::tok::equal) ||
      tokens[clause.last].isNot(clang::tok::semi))
    return;
  const auto [file, offset] = sources.getDecomposedSpellingLoc(
      sources.getImmediateMacroCallerLoc(attribute->getLocation()));
  const llvm::StringRef text = sources.getBufferData(file);
  if (const auto entry = sources.getFileEntryRefForID(file);
      entry && text.substr(offset).starts_with(Shared))
    repairs.files.try_emplace(entry->getName().str(), text)
        .first->second.replace(offset, Shared.size(), DisguisedShared);
}

/// How many `bracket` characters the token consists of, if any.
size_t chevronsIn(const clang::Token &token, char bracket) {
  const char *spelling = clang::tok::getPunctuatorSpelling(token.getKind());
  const llvm::StringRef text = spelling != nullptr ? spelling : "";
  return text.count(bracket) == text.size() ? text.size() : 0;
}

/// The first of the tokens that make up three chevrons and end just before token `end`.
std::optional<size_t> chevronsBefore(const TokenLog &tokens, size_t end, char bracket) {
  size_t count = 0;
  while (count < 3 && end > 0 && chevronsIn(tokens[end - 1], bracket) != 0)
    count += chevronsIn(tokens[--end], bracket);
  return count == 3 ? std::optional(end) : std::nullopt;
}

/// Moves the blanks between the tokens behind them.
void joinChevrons(llvm::ArrayRef<clang::Token> run, char bracket,
                  const clang::SourceManager &sources, Repairs &repairs) {
  const auto [file, start] = sources.getDecomposedSpellingLoc(run.front().getLocation());
  const auto [lastFile, last] = sources.getDecomposedSpellingLoc(run.back().getLocation());
  const auto entry = sources.getFileEntryRefForID(file);
  if (!entry || lastFile != file || last <= start)
    return;
  const llvm::StringRef text = sources.getBufferData(file);
  std::string blanks = text.slice(start, last + run.back().getLength()).str();
  if (std::erase(blanks, bracket) == 3 && llvm::StringRef(blanks).ltrim(" \t\r\n\\").empty())
    repairs.files.try_emplace(entry->getName().str(), text)
        .first->second.replace(start, blanks.size() + 3, std::string(3, bracket) + blanks);
}

/// NVCC reads `k << <1, 32 >> > ()` as a launch, and Visual Studio formats launches so.
void joinLaunchBrackets(const TokenLog &tokens, const clang::SourceManager &sources,
                        Repairs &repairs) {
  bool isInLaunch = false;
  for (size_t end = 1; end < tokens.size(); ++end) {
    const auto join = [&](size_t first, char bracket) {
      joinChevrons(tokens[TokenSpan{first, end - 1}], bracket, sources, repairs);
    };
    if (const auto first = chevronsBefore(tokens, end, '<');
        first && *first > 0 && tokens[*first - 1].isNot(clang::tok::kw_operator)) {
      join(*first, '<');
      isInLaunch = true;
    }
    // Those that close templates mean the same when joined.
    if (const auto first = chevronsBefore(tokens, end, '>');
        first && isInLaunch && tokens[end].is(clang::tok::l_paren))
      join(*first, '>');
    isInLaunch &= tokens[end].isNot(clang::tok::semi);
  }
}

class CallResolver final : public clang::DynamicRecursiveASTVisitor {
public:
  explicit CallResolver(clang::Sema &sema) : sema(sema) {}

  bool VisitUnresolvedLookupExpr(clang::UnresolvedLookupExpr *name) override {
    if (!name->hasExplicitTemplateArgs() || name->isInstantiationDependent())
      return true;
    if (clang::FunctionDecl *function = sema.ResolveSingleFunctionTemplateSpecialization(name);
        function != nullptr && namesAllArguments(*name, *function))
      sema.InstantiateFunctionDefinition(name->getNameLoc(), function, /*Recursive=*/true);
    return true;
  }

private:
  /// Otherwise the call might have deduced something other than a default.
  static bool namesAllArguments(const clang::OverloadExpr &name,
                                const clang::FunctionDecl &function) {
    return name.getNumTemplateArgs() >= function.getTemplateSpecializationArgs()->size() ||
           llvm::none_of(function.getPrimaryTemplate()->getTemplatedDecl()->parameters(),
                         [](const auto *each) { return each->getType()->isDependentType(); });
  }

  clang::Sema &sema;
};

} // namespace

void addRepairs(llvm::ArrayRef<CompileError> errors, const TokenLog &tokens,
                const clang::SourceManager &sources, Repairs &repairs) {
  for (const CompileError &error : errors)
    if (error.kind == CompileError::Kind::NameTaken)
      repairs.takenNames.insert(error.name);
    else if (error.kind == CompileError::Kind::SharedInitializer)
      disguiseShared(error, tokens, sources, repairs);
    else if (error.kind == CompileError::Kind::NestedLaunch)
      repairs.hasNestedLaunch = true;
    else if (error.kind == CompileError::Kind::LibraryName)
      repairs.needsImpliedHeaders = true;
  if (!errors.empty())
    joinLaunchBrackets(tokens, sources, repairs);
}

void instantiateBrokenCalls(clang::Sema &sema, llvm::ArrayRef<CompileError> errors) {
  // Instantiating adds errors, so the list cannot be walked meanwhile.
  llvm::SetVector<const clang::FunctionDecl *> broken;
  for (const CompileError &error : errors)
    for (const clang::Decl *context : error.contexts)
      if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(context);
          function != nullptr && !function->isTemplated())
        broken.insert(function);
  for (const clang::FunctionDecl *function : broken)
    CallResolver(sema).TraverseStmt(function->getBody());
}

} // namespace gpuproof::frontend
