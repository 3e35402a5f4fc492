#include "frontend/recovery/MissingIncludes.h"

#include "frontend/Language.h"
#include "frontend/SourceScan.h"
#include "frontend/directives/DirectiveParser.h"

#include "clang/Lex/Preprocessor.h"

namespace gpuproof::frontend {
namespace {

using clang::IdentifierInfo;
using clang::MacroDefinition;
using clang::SourceLocation;
using clang::SourceRange;
using clang::Token;

bool isOfLibrary(llvm::StringRef header) {
  // clang-format off
  static constexpr std::array Starts{
      // NVIDIA's libraries.
      "cub/", "cublas", "cuda/", "cuda_", "cudaEGL", "cudaGL", "cudaProfiler", "cudaTypedefs", "cudla",
      "cudnn", "cufft", "cufile", "cupti", "curand", "cusolver", "cusparse", "cutensor", "nccl",
      "npp", "nvjpeg", "nvml", "nvrtc", "nvsci", "nvshmem", "nvToolsExt", "nvtx3/", "thrust/",
      // Graphics and windows.
      "d3d", "dxgi", "EGL/", "GL/", "GLES", "GLFW/", "GLUT/", "OpenGL/", "SDL", "vulkan/",
      "windows.h", "X11/",
      // Others.
      "boost/", "cblas.h", "fftw3", "gtest/", "hdf5", "mpi.h", "omp.h", "opencv2/", "pybind11/",
      "Python.h"};
  // clang-format on
  // Of these, only CUB has headers of device code, so "cuda/scan.cuh" is the project's.
  if (languageByName(header))
    return header.starts_with("cub/");
  return llvm::any_of(Starts, [&](const char *start) { return header.starts_with(start); });
}

class Recorder final : public clang::PPCallbacks {
public:
  Recorder(clang::Preprocessor &preprocessor, const TokenLog &tokens,
           MissingIncludes &missingIncludes)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), tokens(tokens),
        missingIncludes(missingIncludes) {}

  void InclusionDirective(SourceLocation /*hash*/, const Token & /*keyword*/, llvm::StringRef name,
                          bool isAngled, clang::CharSourceRange range,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*searchPath*/,
                          llvm::StringRef /*relativePath*/, const clang::Module * /*module*/,
                          bool /*isImported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (!file && llvm::none_of(missingIncludes.headers, [&](const MissingIncludes::Header &header) {
          return header.name == name;
        }))
      missingIncludes.headers.push_back(
          {name.str(), positionOf(sources, range.getBegin()), isOfLibrary(name), !isAngled});
  }

  void If(SourceLocation at, SourceRange condition, ConditionValueKind /*value*/) override {
    conditionals.push_back({at, tokens.size()});
    testAll(condition);
  }
  void Elif(SourceLocation /*at*/, SourceRange condition, ConditionValueKind value,
            SourceLocation /*start*/) override {
    if (value != CVK_NotEvaluated)
      testAll(condition);
  }
  void Ifdef(SourceLocation at, const Token &name, const MacroDefinition & /*macro*/) override {
    conditionals.push_back({at, tokens.size()});
    test(name);
  }
  void Ifndef(SourceLocation at, const Token &name, const MacroDefinition &macro) override {
    Ifdef(at, name, macro);
    // What guards a header against a second inclusion is the first thing in it.
    if (!macro && isFirstInFile(at) && sources.getFileID(at) != sources.getMainFileID())
      guard = name.getIdentifierInfo();
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(SourceLocation /*at*/, const Token &name,
               const MacroDefinition & /*macro*/) override {
    test(name);
  }
  void Elifndef(SourceLocation /*at*/, const Token &name,
                const MacroDefinition & /*macro*/) override {
    test(name);
  }
  void Endif(SourceLocation at, SourceLocation /*start*/) override {
    if (conditionals.empty())
      return;
    lastClosed = conditionals.pop_back_val();
    lastClosed.end = at;
    if (lastClosed.macroUse != nullptr)
      addMacroUse(MissingIncludes::MacroUse::Kind::Conditional, {lastClosed.start, at},
                  *lastClosed.macroUse)
          .token = lastClosed.token;
  }

  /// Comes after the call for the directive that ends the range.
  void SourceRangeSkipped(SourceRange range, SourceLocation /*end*/) override {
    const bool isClosed = range.fullyContains(lastClosed.end) || conditionals.empty();
    const Conditional &conditional = isClosed ? lastClosed : conditionals.back();
    if (conditional.undefined != nullptr)
      noteSkippedKernels(range, conditional);
    if (const IdentifierInfo *macroUse = conditional.macroUse) {
      MissingIncludes::MacroUse &branch =
          addMacroUse(MissingIncludes::MacroUse::Kind::SkippedBranch, range, *macroUse);
      readSkipped(branch);
      for (const IdentifierInfo *macro : branch.macros)
        doubtfulMacros[macro] = macroUse;
    }
  }

  void MacroDefined(const Token &name, const clang::MacroDirective *directive) override {
    if (std::exchange(guard, nullptr) == name.getIdentifierInfo() && !conditionals.empty() &&
        directive->getMacroInfo()->getNumTokens() == 0)
      conditionals.back().macroUse = conditionals.back().undefined = nullptr;
    noteChange(name);
  }
  void MacroUndefined(const Token &name, const MacroDefinition & /*macro*/,
                      const clang::MacroDirective * /*directive*/) override {
    noteChange(name);
  }

  void MacroExpands(const Token &name, const MacroDefinition & /*macro*/, SourceRange /*range*/,
                    const clang::MacroArgs * /*arguments*/) override {
    // A condition passes its macro uses to the conditional.
    if (const IdentifierInfo *macroUse = doubtfulMacros.lookup(name.getIdentifierInfo()))
      addMacroUse(preprocessor.isParsingIfOrElifDirective()
                      ? MissingIncludes::MacroUse::Kind::Conditional
                      : MissingIncludes::MacroUse::Kind::Expansion,
                  sources.getExpansionLoc(name.getLocation()), *macroUse);
    if (name.getIdentifierInfo()->isStr("assert") && preprocessor.isMacroDefined("NDEBUG"))
      missingIncludes.assertions.push_back(sources.getExpansionLoc(name.getLocation()));
  }

private:
  struct Conditional {
    SourceLocation start;
    size_t token = 0;
    SourceLocation end = {};
    /// An undefined macro that it depends on, and one that a missing header could have defined.
    const IdentifierInfo *undefined = nullptr;
    const IdentifierInfo *macroUse = nullptr;
  };

  MissingIncludes::MacroUse &addMacroUse(MissingIncludes::MacroUse::Kind kind, SourceRange text,
                                         const IdentifierInfo &macro) {
    return missingIncludes.macroUses.emplace_back(
        MissingIncludes::MacroUse{kind, text, macro.getName().str(), tokens.size()});
  }

  void noteChange(const Token &macro) {
    for (const Conditional &conditional : conditionals)
      if (conditional.macroUse != nullptr)
        doubtfulMacros[macro.getIdentifierInfo()] = conditional.macroUse;
  }

  bool expandsToKernelKeyword(llvm::StringRef word) const {
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(word));
    return macro != nullptr && llvm::any_of(macro->tokens(), [](const Token &token) {
             return token.getIdentifierInfo() != nullptr &&
                    isKernelKeyword(token.getIdentifierInfo()->getName());
           });
  }

  void noteSkippedKernels(SourceRange range, const Conditional &conditional) {
    const SourceScan found =
        scanSource(clang::Lexer::getSourceText(clang::CharSourceRange::getCharRange(range), sources,
                                               preprocessor.getLangOpts())
                       .str(),
                   [&](llvm::StringRef word) { return expandsToKernelKeyword(word); });
    const auto own = llvm::find_if_not(missingIncludes.headers,
                                       std::mem_fn(&MissingIncludes::Header::isOfLibrary));
    const bool isInDoubt = conditional.macroUse != nullptr && own != missingIncludes.headers.end();
    const auto add = [&](MissingIncludes::Skipped::Kind kind, const SourceScan::Name &name) {
      missingIncludes.skipped.push_back(
          {kind, name.text, positionOf(sources, range.getBegin().getLocWithOffset(name.offset)),
           (isInDoubt ? conditional.macroUse : conditional.undefined)->getName().str(),
           isInDoubt ? std::optional(own->name) : std::nullopt});
    };
    for (const SourceScan::Name &kernel : found.kernels)
      add(MissingIncludes::Skipped::Kind::Kernel, kernel);
    for (const int launch : found.launches)
      add(MissingIncludes::Skipped::Kind::Launch, {"", launch});
    for (const SourceScan::Name &include : found.includes)
      if (languageByName(include.text) && !isOfLibrary(include.text))
        add(MissingIncludes::Skipped::Kind::Include, include);
  }

  /// Takes all branches of the conditionals inside.
  void readSkipped(MissingIncludes::MacroUse &branch) const {
    clang::Lexer lexer = lexerAt(branch.text.getBegin());
    // The tokens so far of the directive on this line.
    llvm::SmallVector<Token> directive;
    for (Token token; lexer.LexFromRawLexer(token),
                      token.isNot(clang::tok::eof) && token.getLocation() < branch.text.getEnd();) {
      if (token.is(clang::tok::raw_identifier))
        preprocessor.LookUpIdentifierInfo(token);
      if (token.isAtStartOfLine())
        directive.clear();
      if (directive.empty() && token.isNot(clang::tok::hash)) {
        branch.code.add(token);
        continue;
      }
      directive.push_back(token);
      if (directive.size() == 3 && directive[1].is(clang::tok::identifier) &&
          llvm::is_contained({"define", "undef"}, directive[1].getIdentifierInfo()->getName()) &&
          token.getIdentifierInfo() != nullptr)
        branch.macros.push_back(token.getIdentifierInfo());
    }
  }

  clang::Lexer lexerAt(SourceLocation location) const {
    const auto [file, offset] = sources.getDecomposedLoc(location);
    const llvm::StringRef text = sources.getBufferData(file);
    return {sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), text.begin(),
            text.begin() + offset, text.end()};
  }

  bool isFirstInFile(SourceLocation keyword) const {
    clang::Lexer lexer = lexerAt(sources.getLocForStartOfFile(sources.getFileID(keyword)));
    Token token;
    lexer.LexFromRawLexer(token);
    lexer.LexFromRawLexer(token);
    return token.getLocation() == keyword;
  }

  void testAll(SourceRange condition) {
    if (condition.isInvalid() || sources.isInSystemHeader(condition.getBegin()))
      return;
    clang::Lexer lexer = lexerAt(sources.getExpansionLoc(condition.getBegin()));
    Token token;
    lexer.LexFromRawLexer(token);
    do {
      if (token.is(clang::tok::raw_identifier))
        preprocessor.LookUpIdentifierInfo(token);
      test(token);
      lexer.LexFromRawLexer(token);
    } while (!token.isAtStartOfLine() && token.isNot(clang::tok::eof));
  }

  void test(const Token &token) {
    if (conditionals.empty() || sources.isInSystemHeader(conditionals.back().start))
      return;
    Conditional &conditional = conditionals.back();
    llvm::SmallPtrSet<const IdentifierInfo *, 8> seen;
    const IdentifierInfo *undefined = macroUseBehind(token, seen);
    if (conditional.undefined == nullptr)
      conditional.undefined = undefined;
    if (conditional.macroUse == nullptr && !missingIncludes.headers.empty())
      conditional.macroUse = undefined;
  }

  const IdentifierInfo *macroUseBehind(const Token &token,
                                       llvm::SmallPtrSetImpl<const IdentifierInfo *> &seen) const {
    if (token.isNot(clang::tok::identifier) || !seen.insert(token.getIdentifierInfo()).second)
      return nullptr;
    const IdentifierInfo *name = token.getIdentifierInfo();
    if (const IdentifierInfo *macroUse = doubtfulMacros.lookup(name))
      return macroUse;
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(name);
    // Names with an underscore are the compiler's to define.
    if (macro == nullptr)
      return name->getName().starts_with('_') || name->isStr("defined") ? nullptr : name;
    seen.insert_range(macro->params());
    for (const Token &inner : macro->tokens())
      if (const IdentifierInfo *macroUse = macroUseBehind(inner, seen))
        return macroUse;
    return nullptr;
  }

  clang::Preprocessor &preprocessor;
  const clang::SourceManager &sources;
  const TokenLog &tokens;
  MissingIncludes &missingIncludes;
  llvm::SmallVector<Conditional> conditionals;
  Conditional lastClosed;
  const IdentifierInfo *guard = nullptr;
  /// The macros that a conditional with a macro use may define or undefine, and that macro use.
  llvm::DenseMap<const IdentifierInfo *, const IdentifierInfo *> doubtfulMacros;
};

} // namespace

void recordMissingIncludes(clang::Preprocessor &preprocessor, const TokenLog &tokens,
                           MissingIncludes &missingIncludes) {
  preprocessor.SetSuppressIncludeNotFoundError(true);
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(preprocessor, tokens, missingIncludes));
}

} // namespace gpuproof::frontend
