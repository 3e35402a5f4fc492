#include "frontend/clang/ExpansionLimits.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"

namespace gpuproof::frontend {
namespace {

constexpr unsigned MaxExpansionTokens = 2'000'000;
constexpr unsigned MaxInstantiations = 500'000;

/// Counts the tokens that one use of a macro goes through, before they are made.
class ExpansionLimit final : public clang::PPCallbacks {
public:
  explicit ExpansionLimit(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange /*range*/, const clang::MacroArgs *arguments) override {
    if (name.getLocation().isFileID() && !copies.contains(name.getLocation())) {
      outermost = name;
      tokens = 0;
      copies.clear();
    }
    const clang::MacroInfo &macro = *definition.getMacroInfo();
    const uint64_t weight = copies.lookup_or(name.getLocation(), 1);
    tokens += weight * (1 + macro.getNumTokens());
    for (unsigned index = 0; arguments != nullptr && index < macro.getNumParams(); ++index) {
      const uint64_t uses = llvm::count_if(macro.tokens(), [&](const clang::Token &token) {
        return token.getIdentifierInfo() == macro.params()[index];
      });
      countArgument(arguments->getUnexpArgument(index), weight * uses);
    }
    if (tokens > MaxExpansionTokens)
      giveUp();
  }

private:
  void countArgument(const clang::Token *token, uint64_t weight) {
    for (; token->isNot(clang::tok::eof); ++token) {
      tokens += weight;
      if (token->is(clang::tok::identifier) && token->getIdentifierInfo()->hasMacroDefinition())
        copies[token->getLocation()] = weight;
    }
  }

  /// The preprocessor cannot be stopped, but with no macros left it soon comes to the end.
  void giveUp() {
    clang::DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
    diagnostics.Report(outermost.getLocation(),
                       diagnostics.getCustomDiagID(
                           clang::DiagnosticsEngine::Fatal,
                           "expanding the macro %0 takes more than the limit of %1 tokens"))
        << outermost.getIdentifierInfo() << MaxExpansionTokens;
    for (const auto &entry : preprocessor.getIdentifierTable())
      entry.getValue()->setHasMacroDefinition(false);
  }

  clang::Preprocessor &preprocessor;
  clang::Token outermost = {};
  uint64_t tokens = 0;
  /// How often the expansion of a macro that stands in an argument will be copied.
  llvm::DenseMap<clang::SourceLocation, uint64_t> copies;
};

/// After a fatal error, Clang instantiates nothing more.
class InstantiationLimit final : public clang::ASTConsumer {
public:
  void HandleTagDeclDefinition(clang::TagDecl *decl) override {
    if (const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(decl);
        record != nullptr &&
        clang::isTemplateInstantiation(record->getTemplateSpecializationKind()))
      count(*decl);
  }
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *decl) override { count(*decl); }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *decl) override { count(*decl); }

private:
  void count(const clang::NamedDecl &decl) {
    if (instantiations++ != MaxInstantiations)
      return;
    clang::DiagnosticsEngine &diagnostics = decl.getASTContext().getDiagnostics();
    diagnostics.Report(decl.getLocation(),
                       diagnostics.getCustomDiagID(
                           clang::DiagnosticsEngine::Fatal,
                           "instantiating %0 exceeds the limit of %1 template instantiations"))
        << decl.getDeclName() << MaxInstantiations;
  }

  unsigned instantiations = 0;
};

} // namespace

void limitMacroExpansion(clang::Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<ExpansionLimit>(preprocessor));
}

std::unique_ptr<clang::ASTConsumer> limitInstantiation() {
  return std::make_unique<InstantiationLimit>();
}

} // namespace gpuproof::frontend
