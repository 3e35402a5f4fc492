#include "frontend/clang/MacroPragmas.h"

#include "clang/Lex/Preprocessor.h"

namespace gpuproof::frontend {
namespace {

bool spells(const clang::Token &token, llvm::StringRef word) {
  return token.is(clang::tok::identifier) && token.getIdentifierInfo()->getName() == word;
}

class PragmaDropper final : public clang::PPCallbacks {
public:
  explicit PragmaDropper(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *directive) override {
    const llvm::ArrayRef<clang::Token> body = directive->getMacroInfo()->tokens();
    if (directive->getMacroInfo()->isFunctionLike() || body.size() < 3 ||
        body[0].isNot(clang::tok::hash) || !spells(body[1], "pragma") || !spells(body[2], "unroll"))
      return;
    clang::MacroInfo *empty = preprocessor.AllocateMacroInfo(name.getLocation());
    empty->setDefinitionEndLoc(name.getLocation());
    preprocessor.appendDefMacroDirective(name.getIdentifierInfo(), empty);
  }

private:
  clang::Preprocessor &preprocessor;
};

} // namespace

void dropUnrollPragmasOfMacros(clang::Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaDropper>(preprocessor));
}

} // namespace gpuproof::frontend
