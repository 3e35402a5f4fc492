// Records what the preprocessor left out: headers that it did not find, and assertions.
#include "frontend/compile/Omissions.h"

#include "frontend/compile/DirectiveParser.h"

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
      "cub/", "cublas", "cuda/", "cuda_", "cudaEGL", "cudaGL", "cudaProfiler", "cudla", "cudnn",
      "cufft", "cufile", "cupti", "curand", "cusolver", "cusparse", "cutensor", "nccl", "npp",
      "nvjpeg", "nvml", "nvrtc", "nvsci", "nvshmem", "nvToolsExt", "nvtx3/", "thrust/",
      // Graphics and windows.
      "d3d", "dxgi", "EGL/", "GL/", "GLES", "GLFW/", "GLUT/", "OpenGL/", "SDL", "vulkan/",
      "windows.h", "X11/",
      // Others.
      "boost/", "cblas.h", "fftw3", "gtest/", "hdf5", "mpi.h", "omp.h", "opencv2/", "pybind11/",
      "Python.h"};
  // clang-format on
  return llvm::any_of(Starts, [&](const char *start) { return header.starts_with(start); });
}

class Recorder final : public clang::PPCallbacks {
public:
  Recorder(clang::Preprocessor &preprocessor, Omissions &omissions)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), omissions(omissions) {
  }

  void InclusionDirective(SourceLocation /*hash*/, const Token & /*keyword*/, llvm::StringRef name,
                          bool /*isAngled*/, clang::CharSourceRange range,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*searchPath*/,
                          llvm::StringRef /*relativePath*/, const clang::Module * /*module*/,
                          bool /*isImported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (!file && llvm::none_of(omissions.headers, [&](const Omissions::Header &header) {
          return header.name == name;
        }))
      omissions.headers.push_back(
          {name.str(), positionOf(sources, range.getBegin()), isOfLibrary(name)});
  }

  void If(SourceLocation at, SourceRange condition, ConditionValueKind /*value*/) override {
    conditionals.push_back({at});
    testAll(condition);
  }
  void Elif(SourceLocation /*at*/, SourceRange condition, ConditionValueKind value,
            SourceLocation /*start*/) override {
    if (value != CVK_NotEvaluated)
      testAll(condition);
  }
  void Ifdef(SourceLocation at, const Token &name, const MacroDefinition & /*macro*/) override {
    conditionals.push_back({at});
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
    if (const Conditional closed = conditionals.pop_back_val(); closed.doubt != nullptr)
      omissions.doubts.push_back({{closed.start, at}, closed.doubt->getName().str()});
  }

  void MacroDefined(const Token &name, const clang::MacroDirective *directive) override {
    if (std::exchange(guard, nullptr) == name.getIdentifierInfo() && !conditionals.empty() &&
        directive->getMacroInfo()->getNumTokens() == 0)
      conditionals.back().doubt = nullptr;
    for (const Conditional &conditional : conditionals)
      if (conditional.doubt != nullptr)
        doubtfulMacros[name.getIdentifierInfo()] = conditional.doubt;
  }

  void MacroExpands(const Token &name, const MacroDefinition & /*macro*/, SourceRange /*range*/,
                    const clang::MacroArgs * /*arguments*/) override {
    if (const IdentifierInfo *doubt = doubtfulMacros.lookup(name.getIdentifierInfo()))
      omissions.doubts.push_back(
          {sources.getExpansionLoc(name.getLocation()), doubt->getName().str()});
    if (name.getIdentifierInfo()->isStr("assert") && preprocessor.isMacroDefined("NDEBUG"))
      omissions.assertions.push_back(sources.getExpansionLoc(name.getLocation()));
  }

private:
  struct Conditional {
    SourceLocation start;
    /// A macro that it depends on and that a missing header could have defined.
    const IdentifierInfo *doubt = nullptr;
  };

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
    if (omissions.headers.empty() || condition.isInvalid())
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
    llvm::SmallPtrSet<const IdentifierInfo *, 8> seen;
    if (!omissions.headers.empty() && !conditionals.empty() &&
        conditionals.back().doubt == nullptr &&
        !sources.isInSystemHeader(conditionals.back().start))
      conditionals.back().doubt = doubtBehind(token, seen);
  }

  const IdentifierInfo *doubtBehind(const Token &token,
                                    llvm::SmallPtrSetImpl<const IdentifierInfo *> &seen) const {
    if (token.isNot(clang::tok::identifier) || !seen.insert(token.getIdentifierInfo()).second)
      return nullptr;
    const IdentifierInfo *name = token.getIdentifierInfo();
    if (const IdentifierInfo *doubt = doubtfulMacros.lookup(name))
      return doubt;
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(name);
    // Names with an underscore are the compiler's to define.
    if (macro == nullptr)
      return name->getName().starts_with('_') || name->isStr("defined") ? nullptr : name;
    seen.insert_range(macro->params());
    for (const Token &inner : macro->tokens())
      if (const IdentifierInfo *doubt = doubtBehind(inner, seen))
        return doubt;
    return nullptr;
  }

  clang::Preprocessor &preprocessor;
  const clang::SourceManager &sources;
  Omissions &omissions;
  llvm::SmallVector<Conditional> conditionals;
  const IdentifierInfo *guard = nullptr;
  /// The macros that were defined under a conditional with a doubt, and that doubt.
  llvm::DenseMap<const IdentifierInfo *, const IdentifierInfo *> doubtfulMacros;
};

} // namespace

void recordOmissions(clang::Preprocessor &preprocessor, Omissions &omissions) {
  preprocessor.SetSuppressIncludeNotFoundError(true);
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(preprocessor, omissions));
}

} // namespace gpuproof::frontend
