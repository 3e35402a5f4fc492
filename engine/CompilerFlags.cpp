// Translates the command line of NVCC or Clang into what gpuproof needs of it.
#include "engine/CompilerFlags.h"

#include <clang/Basic/OffloadArch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace gpuproof::engine {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr unsigned MaxNesting = 16;

enum class Meaning : uint8_t {
  Macro,
  Folder,
  Header,
  Standard,
  Arch,
  Language,
  Host,
  File,
  Ignored
};

/// A flag with a value, which follows it after a space or `=`, or at once if `mayBeJoined`.
struct Flag {
  StringRef name;
  Meaning meaning;
  StringRef forClang = {};
  bool mayBeJoined = false;
};

using enum Meaning;

constexpr auto Flags = std::to_array<Flag>({
    {"-D", Macro, "-D", true},
    {"--define-macro", Macro, "-D"},
    {"-U", Macro, "-U", true},
    {"--undefine-macro", Macro, "-U"},
    {"-I", Folder, "-I", true},
    {"--include-path", Folder, "-I"},
    {"--include-directory", Folder, "-I"},
    {"-isystem", Folder, "-isystem", true},
    {"--system-include", Folder, "-isystem"},
    {"-iquote", Folder, "-iquote", true},
    {"-idirafter", Folder, "-idirafter", true},
    {"-include", Header, "-include"},
    {"--include", Header, "-include"},
    {"--pre-include", Header, "-include"},
    {"-imacros", Header, "-imacros"},
    {"-std", Standard},
    {"--std", Standard},
    {"-arch", Arch},
    {"--gpu-architecture", Arch},
    {"-gencode", Arch},
    {"--generate-code", Arch},
    {"--cuda-gpu-arch", Arch},
    {"--offload-arch", Arch},
    {"-x", Language, {}, true},
    {"--x", Language},
    {"-Xcompiler", Host},
    {"--compiler-options", Host},
    {"-optf", File},
    {"--options-file", File},
    {"@", File, {}, true},
    // Their values may look like flags.
    {"-Xptxas", Ignored},
    {"--ptxas-options", Ignored},
    {"-Xlinker", Ignored},
    {"--linker-options", Ignored},
    {"-Xnvlink", Ignored},
    {"--nvlink-options", Ignored},
    {"-Xcudafe", Ignored},
    {"-Xfatbin", Ignored},
    {"-include-pch", Ignored},
});

/// Flags with no value, each with what Clang gets for it.
constexpr auto Switches = std::to_array<std::pair<StringRef, StringRef>>({
    {"-fsigned-char", "-fsigned-char"},
    {"-funsigned-char", "-funsigned-char"},
    {"-fshort-enums", "-fshort-enums"},
    {"-dc", "-D__CUDACC_RDC__"},
    {"--device-c", "-D__CUDACC_RDC__"},
    {"-rdc=true", "-D__CUDACC_RDC__"},
    {"--relocatable-device-code=true", "-D__CUDACC_RDC__"},
    {"-G", "-D__CUDACC_DEBUG__"},
    {"--device-debug", "-D__CUDACC_DEBUG__"},
});

std::vector<std::string> splitAsShell(StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

/// NVCC takes a list wherever it takes a value. Quotes or a backslash protect a comma.
std::vector<std::string> splitAtCommas(StringRef text) {
  std::vector<std::string> parts(1);
  for (bool isQuoted = false; !text.empty(); text = text.drop_front()) {
    isQuoted ^= text.front() == '"';
    if (text.starts_with("\\,"))
      parts.back() += (text = text.drop_front()).front();
    else if (text.front() == ',' && !isQuoted)
      parts.emplace_back();
    else
      parts.back() += text.front();
  }
  return parts;
}

class Translator {
public:
  explicit Translator(const fs::path &folder) : folder(folder) {}

  llvm::Error read(llvm::ArrayRef<std::string> words, bool isNvcc, unsigned depth) {
    if (depth > MaxNesting)
      return llvm::createStringError("its files of options include each other");
    while (!words.empty()) {
      const StringRef word = words.consume_front();
      for (const auto &[name, forClang] : Switches)
        if (word == name)
          flags.arguments.push_back(forClang.str());
      const auto *flag = llvm::find_if(Flags, [&](const Flag &each) {
        return word.starts_with(each.name) &&
               (each.mayBeJoined || word == each.name || word[each.name.size()] == '=');
      });
      if (flag == Flags.end())
        continue;
      StringRef value = word.drop_front(flag->name.size());
      if (value.empty() && !words.empty())
        value = words.consume_front();
      else
        value.consume_front("=");
      for (const std::string &part : isNvcc ? splitAtCommas(value) : std::vector{value.str()})
        if (llvm::Error error = apply(*flag, part, isNvcc, depth))
          return error;
    }
    return llvm::Error::success();
  }

  CompilerFlags flags;

private:
  llvm::Error apply(const Flag &flag, const std::string &value, bool isNvcc, unsigned depth) {
    if (value.empty())
      return llvm::Error::success();
    switch (flag.meaning) {
    case Macro:
      flags.arguments.push_back(flag.forClang.str() + value);
      break;
    case Folder:
      flags.arguments.push_back(flag.forClang.str() + pathFrom(folder, value));
      break;
    case Header:
      addHeader(flag.forClang, value);
      break;
    case Standard:
      // The built-in headers need C++17, which accepts nearly all that is older.
      if (StringRef(value).split("++").second.starts_with('2'))
        flags.arguments.push_back("-std=" + value);
      else
        flags.arguments.emplace_back("-std=c++17");
      break;
    case Arch:
      addArch(value);
      break;
    case Language:
      flags.isCuda = value == "cu" || value == "cuda";
      break;
    case Host:
      return read(splitAsShell(StringRef(value).trim('"')), /*isNvcc=*/false, depth + 1);
    case File:
      return readFile(pathFrom(folder, value), isNvcc, depth);
    case Ignored:
      break;
    }
    return llvm::Error::success();
  }

  llvm::Error readFile(const std::string &path, bool isNvcc, unsigned depth) {
    const auto text = llvm::MemoryBuffer::getFile(path);
    if (!text)
      return llvm::createStringError("cannot read the options in '" + path +
                                     "': " + text.getError().message());
    return read(splitAsShell((*text)->getBuffer()), isNvcc, depth + 1);
  }

  /// One that is not in the command's folder is searched for like any header.
  void addHeader(StringRef option, const std::string &name) {
    std::error_code ignored;
    flags.arguments.push_back(option.str());
    flags.arguments.push_back(fs::exists(folder / name, ignored) ? pathFrom(folder, name) : name);
  }

  /// The virtual architecture, as in `arch=compute_80`, is what the source sees.
  void addArch(StringRef value) {
    value.consume_front("arch=");
    if (!value.consume_front("compute_") && !value.consume_front("sm_"))
      return;
    const std::string name = ("sm_" + value.rtrim('f')).str();
    if (clang::StringToOffloadArch(name) != clang::OffloadArch::UNKNOWN &&
        (!flags.arch || StringRef(name).compare_numeric(*flags.arch) > 0))
      flags.arch = name;
  }

  const fs::path &folder;
};

} // namespace

std::string pathFrom(const fs::path &folder, const fs::path &path) {
  std::error_code ignored;
  const fs::path whole = fs::absolute(folder / path, ignored).lexically_normal();
  const fs::path near = whole.lexically_proximate(fs::current_path(ignored));
  return *near.begin() == ".." ? whole : near;
}

llvm::Expected<CompilerFlags> translateFlags(std::vector<std::string> command,
                                             const fs::path &folder) {
  // A wrapper such as ccache may come first.
  const auto programs = llvm::ArrayRef(command).take_until(
      [](const std::string &word) { return word.starts_with('-'); });
  const bool isNvcc = llvm::any_of(
      programs, [](const std::string &word) { return llvm::sys::path::stem(word) == "nvcc"; });
  // What follows each of these is read as if it stood alone.
  std::erase(command, "-Xclang");
  Translator translator(folder);
  if (llvm::Error error = translator.read(command, isNvcc, 0))
    return error;
  return std::move(translator.flags);
}

} // namespace gpuproof::engine
