#include "engine/CompilerFlags.h"

#include "engine/FlagTable.h"
#include "support/Parsing.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>

namespace gpuproof::engine {
namespace {

namespace fs = std::filesystem;
using llvm::Error;
using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr unsigned MaxNesting = 16;
constexpr StringRef NvccDefaultTarget = "sm_75";
constexpr StringRef ClangDefaultTarget = "sm_52";

enum class Compiler : uint8_t { Nvcc, Clang, Other };

std::string programNameOf(StringRef word) {
  std::string name = llvm::sys::path::filename(word, llvm::sys::path::Style::windows).lower();
  return name.ends_with(".exe") ? llvm::sys::path::stem(name).str() : name;
}

bool runs(llvm::ArrayRef<std::string> command, StringRef program) {
  return llvm::any_of(command, [&](const std::string &word) {
    return !word.starts_with('-') && programNameOf(word) == program;
  });
}

bool namesLanguage(llvm::ArrayRef<std::string> command, StringRef language) {
  for (const auto [index, word] : llvm::enumerate(command))
    if (const Flag *flag = findFlag(word); flag && flag->meaning == Flag::Meaning::Language) {
      const StringRef joined = StringRef(word).drop_front(flag->name.size()).ltrim('=');
      if (joined == language ||
          (joined.empty() && index + 1 < command.size() && command[index + 1] == language))
        return true;
    }
  return false;
}

/// Wrappers go by any name, so a flag that only NVCC has counts too.
Compiler compilerOf(llvm::ArrayRef<std::string> command) {
  using enum Flag::Meaning;
  const auto isNvccFlag = [](StringRef word) {
    const Flag *flag = findFlag(word);
    return flag != nullptr &&
           llvm::is_contained({Architecture, GenerateCode, ForHost}, flag->meaning);
  };
  const auto programs = command.take_until([](StringRef word) { return word.starts_with('-'); });
  const auto hasProgram = [&](StringRef start) {
    return llvm::any_of(programs, [&](StringRef word) {
      return programNameOf(word).starts_with(start) && !word.ends_with_insensitive(".cu");
    });
  };
  if (hasProgram("nvcc") || runs(command, "nvcc"))
    return Compiler::Nvcc;
  if (hasProgram("clang"))
    return Compiler::Clang;
  return llvm::any_of(command, isNvccFlag) || namesLanguage(command, "cu") ? Compiler::Nvcc
                                                                           : Compiler::Other;
}

Words splitAsShell(StringRef text, Platform platform) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  if (platform == Platform::Windows)
    llvm::cl::TokenizeWindowsCommandLine(text, saver, words);
  else
    llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

/// NVCC takes a list wherever it takes a value. Quotes or a backslash protect a comma.
Words splitAtCommas(StringRef text) {
  Words parts(1);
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

/// Whether a word that starts as a flag of MSVC does is an absolute path, as `/Users/me/a.cu` is.
bool isPath(StringRef word, const Flag &flag) {
  if (!word.starts_with('/'))
    return false;
  std::error_code ignored;
  if (flag.meaning == Flag::Meaning::Macro)
    return word.drop_front()
               .take_until([](char c) { return c == '=' || c == '#'; })
               .find_first_of("/.") != StringRef::npos;
  return fs::exists(word.str(), ignored);
}

/// A shell would do more with the word than pass it on.
bool needsShell(StringRef word) {
  return word.starts_with('$') || word.starts_with('`') || word == "cd" ||
         (word.size() > 2 && word.starts_with('%') && word.ends_with('%'));
}

Error refusal(StringRef word) {
  return llvm::createStringError("'" + word +
                                 "' may change the device's code, and gpuproof cannot follow it");
}

/// Gathers the flags of one command.
class Translator {
public:
  Translator(Compiler compiler, const fs::path &folder, Platform platform,
             std::set<std::string> *consulted)
      : compiler(compiler), folder(folder), platform(platform), consulted(consulted) {}

  llvm::Expected<CompilerFlags> translate(llvm::ArrayRef<std::string> command) {
    for (const Recipient recipient : Recipients)
      if (Error error =
              read(recipient == Driver ? command.vec() : passedOn[recipient], recipient, 0))
        return error;
    if (Error error = addArchitecture())
      return error;

    CompilerFlags flags{{}, std::move(targets), isCuda || namesCuda(command)};
    if (optimizesDevice)
      features.erase("__CUDACC_DEBUG__");
    // The front end defines it for code that comes with no command.
    if (features.erase("__CUDACC_EXTENDED_LAMBDA__") == 0 && compiler != Compiler::Other)
      flags.arguments.emplace_back("-U__CUDACC_EXTENDED_LAMBDA__");
    if (compiler == Compiler::Clang)
      flags.arguments.emplace_back("-U__NVCC__");
    for (const StringRef feature : features)
      flags.arguments.push_back("-D" + feature.str());
    // NVCC puts the host compiler's options before its own. GCC and Clang put the others last.
    for (const Recipient recipient : {Host, Driver, Preprocessor, FrontEnd})
      llvm::append_range(flags.arguments, arguments[recipient]);
    // The C library would replace `printf` and `memcpy` by functions that only the host has.
    if (features.contains("__OPTIMIZE__"))
      std::erase_if(flags.arguments,
                    [](StringRef each) { return each.starts_with("-D_FORTIFY_SOURCE"); });
    return flags;
  }

private:
  /// The program that a flag is meant for. Each passes flags on only to those after it.
  enum Recipient : uint8_t { Driver, Host, Preprocessor, FrontEnd };
  static constexpr std::array Recipients{Driver, Host, Preprocessor, FrontEnd};

  Error read(const Words &all, Recipient recipient, unsigned depth) {
    if (depth > MaxNesting)
      return llvm::createStringError("its files of options include each other");
    for (llvm::ArrayRef<std::string> words = all; !words.empty();) {
      const StringRef word = words.consume_front();
      if (needsShell(word))
        return refusal(word);
      const Flag *flag = findFlag(word);
      if (flag == nullptr || isPath(word, *flag))
        continue;
      if (flag->meaning == Flag::Meaning::Refused)
        return refusal(word);
      StringRef value = word.drop_front(flag->name.size());
      if (flag->form == Flag::Form::Separate || flag->form == Flag::Form::JoinedOrSeparate)
        if (!value.consume_front("=") && value.empty() && !words.empty())
          value = words.consume_front();
      for (const std::string &part :
           isList(*flag, recipient) ? splitAtCommas(value) : Words{value.str()})
        if (Error error = apply(*flag, part, recipient, depth))
          return error;
    }
    return Error::success();
  }

  bool isList(const Flag &flag, Recipient recipient) const {
    using enum Flag::Meaning;
    if (flag.meaning == ForPreprocessor)
      return flag.form == Flag::Form::Joined;
    return flag.meaning == Offload || flag.meaning == NoOffload ||
           (compiler == Compiler::Nvcc && recipient == Driver && !flag.name.starts_with('/'));
  }

  Error apply(const Flag &flag, StringRef value, Recipient recipient, unsigned depth) {
    using enum Flag::Meaning;
    if (value.empty() && flag.form != Flag::Form::Switch && flag.form != Flag::Form::Joined)
      return Error::success();
    Words &out = arguments[recipient];
    switch (flag.meaning) {
    case Macro:
      out.push_back(flag.forClang.str() + macroOf(flag, value));
      break;
    case Folder:
    case Header:
    case File:
      return applyPath(flag, value, recipient, depth);
    case Dialect:
      // NVCC's host compiler only preprocesses the device's code.
      if (compiler != Compiler::Nvcc)
        out.push_back((flag.name + value).str());
      else if (!flag.forClang.empty())
        out.push_back(flag.forClang.str());
      break;
    case Feature:
      setFeature(flag.forClang, value.empty() || value == "true" || value == "per-thread");
      break;
    case NoFeature:
      setFeature(flag.forClang, false);
      break;
    case Optimization:
      // NVCC's own level comes after that of the host compiler's options.
      if (recipient == Driver || !hasOwnLevel)
        setFeature("__OPTIMIZE__", value != "0" && value != "d");
      hasOwnLevel |= recipient == Driver;
      break;
    case DeviceOptimization:
      optimizesDevice = true;
      break;
    case Standard:
      // The built-in headers need C++17, which accepts nearly all that is older.
      out.push_back(value.split("++").second.starts_with('2') ? "-std=" + value.str()
                                                              : "-std=c++17");
      break;
    case Architecture:
    case Code:
    case GenerateCode:
    case Offload:
    case NoOffload:
      return recipient == Driver ? applyTarget(flag.meaning, value) : Error::success();
    case ForHost:
      llvm::append_range(passedOn[Host], splitAsShell(withoutQuotes(value), platform));
      break;
    case ForPreprocessor:
      passedOn[Preprocessor].push_back(value.str());
      break;
    case ForFrontEnd:
      passedOn[FrontEnd].push_back(value.str());
      break;
    case ForDevice:
      return read({value.str()}, recipient, depth + 1);
    case Language:
      isCuda |= value == "cu" || value == "cuda";
      break;
    case Ignored:
      break;
    case Refused:
      llvm_unreachable("refused before its value is read");
    }
    return Error::success();
  }

  static StringRef withoutQuotes(StringRef text) {
    return text.size() > 1 && text.starts_with('"') && text.ends_with('"')
               ? text.drop_front().drop_back()
               : text;
  }

  /// MSVC takes `#` for `=`.
  static std::string macroOf(const Flag &flag, StringRef value) {
    std::string macro = value.str();
    if (const size_t end = value.find_first_of("=#");
        flag.name.starts_with('/') && end != StringRef::npos)
      macro[end] = '=';
    return macro;
  }

  void setFeature(StringRef macro, bool isOn) {
    if (isOn)
      features.insert(macro);
    else
      features.erase(macro);
  }

  Error applyPath(const Flag &flag, StringRef value, Recipient recipient, unsigned depth) {
    llvm::Expected<std::string> name = localPath(withoutQuotes(value).str(), platform);
    if (!name)
      return name.takeError();
    const std::string path = pathFrom(folder, *name);
    if (flag.meaning == Flag::Meaning::Folder) {
      arguments[recipient].push_back(flag.forClang.str() + path);
    } else if (flag.meaning == Flag::Meaning::Header) {
      // One that is not in the command's folder is searched for like any header.
      std::error_code ignored;
      arguments[recipient].push_back(flag.forClang.str());
      arguments[recipient].push_back(fs::exists(path, ignored) ? path : *name);
    } else {
      if (consulted != nullptr)
        consulted->insert(path);
      llvm::Expected<std::string> text = readText(path);
      if (!text)
        return llvm::createStringError("cannot read the options in '" + path +
                                       "': " + toString(text.takeError()));
      return read(splitAsShell(*text, platform), recipient, depth + 1);
    }
    return Error::success();
  }

  Error applyTarget(Flag::Meaning meaning, StringRef value) {
    using enum Flag::Meaning;
    if (meaning == Architecture)
      architecture = value;
    namesCode |= meaning == Code;
    namesNative |= meaning == Offload && value == "native";
    // The source sees the virtual architecture, whatever code is made from that.
    if (meaning == GenerateCode ? value.consume_front("arch=")
                                : meaning == Offload && value != "native")
      return addTargets(targets, withoutQuotes(value));
    if (meaning == NoOffload)
      std::erase_if(targets, [&](StringRef each) { return value == "all" || each == value; });
    return Error::success();
  }

  /// Of several `-arch`, NVCC takes the last.
  Error addArchitecture() {
    if (architecture == "native" || namesNative)
      return Error::success();
    if (architecture.empty())
      return targets.empty() && compiler != Compiler::Other
                 ? addTargets(targets,
                              compiler == Compiler::Nvcc ? NvccDefaultTarget : ClangDefaultTarget)
                 : Error::success();
    if (Error error = addTargets(targets, architecture))
      return error;
    // With no `-code`, `sm_90a` brings PTX for `sm_90` along, for later devices.
    return namesCode ? Error::success() : addTargets(targets, StringRef(architecture).rtrim("af"));
  }

  Compiler compiler;
  const fs::path &folder;
  Platform platform;
  std::set<std::string> *consulted;

  /// By recipient: what it is yet to read, and what Clang gets for that.
  std::array<Words, Recipients.size()> passedOn;
  std::array<Words, Recipients.size()> arguments;
  std::set<StringRef> features;
  bool isCuda = false;
  bool hasOwnLevel = false;
  bool optimizesDevice = false;

  Targets targets;
  std::string architecture;
  bool namesCode = false;
  bool namesNative = false;
};

/// The words that the compiler gets, where a shell runs it or its environment adds to them.
Words unwrap(llvm::ArrayRef<std::string> command, Platform platform) {
  if (command.size() == 3 && command[1] == "-c" &&
      (runs(command[0], "sh") || runs(command[0], "bash")))
    return unwrap(splitAsShell(command[2], platform), platform);
  Words words;
  Words first;
  Words last;
  for (StringRef word : command)
    if (word.consume_front("NVCC_PREPEND_FLAGS="))
      first = splitAsShell(word, platform);
    else if (word.consume_front("NVCC_APPEND_FLAGS="))
      last = splitAsShell(word, platform);
    else
      words.push_back(word.str());
  words.insert(llvm::find_if(words, [](StringRef word) { return word.starts_with('-'); }),
               first.begin(), first.end());
  llvm::append_range(words, last);
  return words;
}

} // namespace

bool namesCuda(llvm::ArrayRef<std::string> command) {
  // Kokkos's wrapper gives NVCC every file of C++ as CUDA.
  return namesLanguage(command, "cu") || namesLanguage(command, "cuda") ||
         (runs(command, "nvcc_wrapper") && !llvm::is_contained(command, "--host-only"));
}

llvm::Expected<std::string> localPath(std::string path, Platform platform) {
  const bool hasDrive = path.size() > 2 && llvm::isAlpha(path[0]) && path[1] == ':' &&
                        (path[2] == '/' || path[2] == '\\');
  if (hasDrive || path.starts_with("\\\\"))
    return llvm::createStringError("'" + path +
                                   "' is a path of Windows: configure the build on this system");
  if (platform == Platform::Windows)
    std::ranges::replace(path, '\\', '/');
  return path;
}

std::string pathFrom(const fs::path &folder, const fs::path &path) {
  std::error_code ignored;
  const fs::path whole = fs::absolute(folder / path, ignored).lexically_normal();
  const fs::path near = whole.lexically_proximate(fs::current_path(ignored));
  return *near.begin() == ".." ? whole : near;
}

llvm::Expected<CompilerFlags> translateFlags(llvm::ArrayRef<std::string> command,
                                             const fs::path &folder, Platform platform,
                                             std::set<std::string> *consulted) {
  const Words words = unwrap(command, platform);
  return Translator(compilerOf(words), folder, platform, consulted).translate(words);
}

} // namespace gpuproof::engine
