#include "frontend/clang/ArchitectureTests.h"

#include "frontend/host/Declarations.h"
#include "frontend/invocation/Arguments.h"
#include "frontend/invocation/BuiltinHeaders.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

namespace gpuproof::frontend {
namespace {

class ArchitectureWatcher final : public clang::PPCallbacks {
public:
  using Location = clang::SourceLocation;
  using Definition = clang::MacroDefinition;

  ArchitectureWatcher(const clang::SourceManager &sources, std::vector<Location> &places)
      : sources(sources), places(places) {}

  void MacroExpands(const clang::Token &name, const Definition & /*macro*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs * /*arguments*/) override {
    note(name);
  }
  void Defined(const clang::Token &name, const Definition & /*macro*/,
               clang::SourceRange /*range*/) override {
    note(name);
  }
  void Ifdef(Location /*at*/, const clang::Token &name, const Definition & /*macro*/) override {
    note(name);
  }
  void Ifndef(Location /*at*/, const clang::Token &name, const Definition & /*macro*/) override {
    note(name);
  }

private:
  void note(const clang::Token &token) {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if ((!name.starts_with("__CUDA_ARCH_") || name == "__CUDA_ARCH_LIST__") &&
        !name.starts_with("NV_IF_") && name != "NV_DISPATCH_TARGET")
      return;
    const Location place = sources.getExpansionLoc(token.getLocation());
    const llvm::StringRef file = sources.getFilename(place);
    if (!isBuiltinFile(file) && !file.starts_with(clangResourceFolder()))
      places.push_back(place);
  }

  const clang::SourceManager &sources;
  std::vector<Location> &places;
};

} // namespace

void recordArchitectureTests(clang::Preprocessor &preprocessor,
                             std::vector<clang::SourceLocation> &places) {
  preprocessor.addPPCallbacks(
      std::make_unique<ArchitectureWatcher>(preprocessor.getSourceManager(), places));
}

bool bearOnHost(const clang::ASTContext &ast, llvm::ArrayRef<clang::SourceLocation> places) {
  if (places.empty())
    return false;
  const clang::SourceManager &sources = ast.getSourceManager();
  std::set<clang::SourceLocation> left(places.begin(), places.end());
  const Declarations declarations(ast);
  for (const clang::FunctionDecl *function : declarations.functions) {
    if (runsOnHost(*function) || !function->doesThisDeclarationHaveABody() ||
        function->getBody() == nullptr)
      continue;
    const clang::CharSourceRange body =
        sources.getExpansionRange(function->getBody()->getSourceRange());
    const llvm::StringRef text = clang::Lexer::getSourceText(body, sources, ast.getLangOpts());
    const bool changesMacros = llvm::any_of(llvm::split(text, '#'), [](llvm::StringRef rest) {
      return rest.ltrim().starts_with("define") || rest.ltrim().starts_with("undef") ||
             rest.ltrim().starts_with("include");
    });
    if (!text.empty() && !changesMacros)
      left.erase(left.lower_bound(body.getBegin()), left.upper_bound(body.getEnd()));
  }
  return !left.empty();
}

} // namespace gpuproof::frontend
