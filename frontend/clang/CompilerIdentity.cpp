#include "frontend/clang/CompilerIdentity.h"

#include "frontend/invocation/BuiltinHeaders.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace gpuproof::frontend {
namespace {

using clang::SourceLocation;

/// A macro that the source sees as a number, or with none not at all.
struct Disguise {
  llvm::StringRef name;
  llvm::StringRef number = {};
};

constexpr auto AsNvcc = std::to_array<Disguise>({
    {"__clang__"},
    {"__clang_major__"},
    {"__clang_minor__"},
    {"__clang_patchlevel__"},
    {"__clang_version__"},
    {"__llvm__"},
    {"__CUDA__"},
    {"__NVPTX__"},
    {"__PTX__"},
    {"__GNUC__", "12"},
    {"__GNUG__", "12"},
    {"__GNUC_MINOR__", "2"},
    {"__GNUC_PATCHLEVEL__", "0"},
});
constexpr auto AsClang = std::to_array<Disguise>({
    {"__NVCC__"},
    {"__NVCC_DIAG_PRAGMA_SUPPORT__"},
    {"__CUDACC_DEVICE_ATOMIC_BUILTINS__"},
});
constexpr auto AsDriver =
    std::to_array<Disguise>({{"__SPIR"}, {"__SPIR__"}, {"__SPIR64"}, {"__SPIR64__"}});

enum class Option : uint8_t { Define, Undefine };

bool isOnCommandLine(const clang::Preprocessor &preprocessor, Option option, llvm::StringRef name) {
  return llvm::any_of(preprocessor.getPreprocessorOpts().Macros, [&](const auto &macro) {
    return macro.second == (option == Option::Undefine) &&
           llvm::StringRef(macro.first).split('=').first == name;
  });
}

/// Swaps the two definitions of each macro whenever the preprocessor passes between the toolchain's
/// files and the source's.
class Switch final : public clang::PPCallbacks {
public:
  Switch(clang::Preprocessor &preprocessor, llvm::ArrayRef<Disguise> disguises)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), disguises(disguises) {
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/,
                        SourceLocation /*at*/) override {
    // The main file is entered before the predefined macros are read, and returned to after.
    if (reason == LexedFileChangeReason::EnterFile && file == sources.getMainFileID())
      return;
    if (reason == LexedFileChangeReason::EnterFile && isOfToolchain(file, kind))
      toolchain.insert(file);
    if (toolchain.contains(file) != isDisguised)
      return;
    isDisguised = !isDisguised;
    for (const Disguise &disguise : disguises)
      if (!isOnCommandLine(preprocessor, Option::Define, disguise.name))
        swap(disguise, sources.getLocForStartOfFile(file));
  }

private:
  /// Other libraries may lie under the same folders, as /usr/include/eigen3 does.
  bool isOfToolchain(clang::FileID file, clang::SrcMgr::CharacteristicKind kind) const {
    const auto entry = sources.getFileEntryRefForID(file);
    if (!entry || isBuiltinFile(entry->getName()))
      return true;
    if (!clang::SrcMgr::isSystem(kind))
      return false;
    const clang::FileID includer = sources.getFileID(sources.getIncludeLoc(file));
    const llvm::StringRef folder = entry->getDir().getName();
    return (toolchain.contains(includer) && includer != preprocessor.getPredefinesFileID()) ||
           folder.contains("/c++/") || folder.ends_with("/c++") || folder.ends_with("/sys") ||
           folder.ends_with("/bits") ||
           sources.getFileManager().getOptionalFileRef((folder + "/stdlib.h").str());
  }

  void swap(const Disguise &disguise, SourceLocation at) {
    clang::IdentifierInfo *name = preprocessor.getIdentifierInfo(disguise.name);
    const auto [other, isFirst] = setAside.try_emplace(name);
    if (isFirst && !disguise.number.empty())
      other->second = defineAs(disguise.number, at);
    clang::MacroInfo *next = std::exchange(other->second, preprocessor.getMacroInfo(name));
    if (next != nullptr)
      preprocessor.appendDefMacroDirective(name, next, at);
    else if (other->second != nullptr)
      preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                  clang::UndefMacroDirective(at));
  }

  clang::MacroInfo *defineAs(llvm::StringRef number, SourceLocation at) const {
    clang::Token token;
    token.startToken();
    token.setKind(clang::tok::numeric_constant);
    preprocessor.CreateString(number, token);
    clang::MacroInfo *macro = preprocessor.AllocateMacroInfo(at);
    macro->setTokens(token, preprocessor.getPreprocessorAllocator());
    return macro;
  }

  clang::Preprocessor &preprocessor;
  const clang::SourceManager &sources;
  llvm::ArrayRef<Disguise> disguises;
  llvm::DenseSet<clang::FileID> toolchain;
  /// What each macro is on the other side. Null where it is not defined.
  llvm::DenseMap<const clang::IdentifierInfo *, clang::MacroInfo *> setAside;
  bool isDisguised = false;
};

llvm::ArrayRef<Disguise> disguisesFor(const clang::Preprocessor &preprocessor) {
  if (preprocessor.getLangOpts().OpenCL)
    return AsDriver;
  if (isOnCommandLine(preprocessor, Option::Undefine, "__NVCC__"))
    return AsClang;
  return AsNvcc;
}

} // namespace

void presentCompiler(clang::Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Switch>(preprocessor, disguisesFor(preprocessor)));
}

} // namespace gpuproof::frontend
