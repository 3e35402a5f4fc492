#include "engine/CompileCommands.h"

#include "frontend/Language.h"
#include "support/Parsing.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::engine {
namespace {

namespace fs = std::filesystem;
namespace tooling = clang::tooling;

constexpr const char *FileName = "compile_commands.json";

bool hasCudaName(const fs::path &path) {
  return frontend::languageByName(path.native()) == ir::Language::Cuda;
}

/// Whether a command, split as on Windows, was written there. On other systems no backslash
/// stands before a letter or a digit, but in a macro or between quotes.
bool isFromWindows(const tooling::CompileCommand &command) {
  const auto hasSeparator = [](llvm::StringRef word) {
    return std::ranges::adjacent_find(word, [](char first, char second) {
             return first == '\\' && (llvm::isAlnum(second) || second == '.' || second == '_');
           }) != word.end();
  };
  return hasSeparator(command.Directory) || hasSeparator(command.Filename) ||
         llvm::any_of(command.CommandLine, [&](llvm::StringRef word) {
           return !word.starts_with("-D") && word.find_first_of("'\"") == llvm::StringRef::npos &&
                  hasSeparator(word);
         });
}

struct Command : tooling::CompileCommand {
  Platform platform;
};

llvm::Expected<std::vector<Command>> readCommands(const fs::path &file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error))
    return llvm::createStringError((error ? error.message() : "it is no regular file") +
                                   " (CMake writes them with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)");
  llvm::Expected<std::string> text = readText(file);
  if (!text)
    return text.takeError();
  // Clang reads the file as YAML, and would take the start of a truncated one for the whole.
  if (llvm::Error malformed = parseJson(*text).takeError())
    return malformed;
  std::string message;
  const auto load = [&](tooling::JSONCommandLineSyntax syntax) {
    return tooling::JSONCompilationDatabase::loadFromBuffer(*text, message, syntax);
  };
  const auto posix = load(tooling::JSONCommandLineSyntax::Gnu);
  if (!posix)
    return llvm::createStringError(message);
  std::vector<Command> commands;
  for (const auto &[asPosix, asWindows] :
       llvm::zip_equal(posix->getAllCompileCommands(),
                       load(tooling::JSONCommandLineSyntax::Windows)->getAllCompileCommands()))
    commands.push_back(isFromWindows(asWindows) ? Command{asWindows, Platform::Windows}
                                                : Command{asPosix, Platform::Posix});
  return commands;
}

/// The source file of a command that stands in a database in the folder `home`, and its flags.
std::pair<std::string, llvm::Expected<CompilerFlags>>
translate(const Command &command, const fs::path &home, std::set<std::string> &consulted) {
  llvm::Expected<std::string> source = localPath(command.Filename, command.platform);
  if (!source)
    return {command.Filename, source.takeError()};
  llvm::Expected<std::string> directory = localPath(command.Directory, command.platform);
  if (!directory)
    return {*source, directory.takeError()};
  const fs::path folder = home / *directory;
  return {pathFrom(folder, *source),
          translateFlags(command.CommandLine, folder, command.platform, &consulted)};
}

} // namespace

std::variant<CompileCommands, Diagnostic> CompileCommands::read(const std::string &path,
                                                                std::set<std::string> &consulted) {
  std::error_code ignored;
  const fs::path file = fs::path(path).extension() == ".json" && !fs::is_directory(path, ignored)
                            ? fs::path(path)
                            : fs::path(path) / FileName;
  consulted.insert(file);
  llvm::Expected<std::vector<Command>> all = readCommands(file);
  if (!all)
    return Diagnostic{{file}, "cannot read the compile commands: " + toString(all.takeError())};

  CompileCommands commands;
  for (const Command &command : *all) {
    auto [source, flags] = translate(command, file.parent_path(), consulted);
    const std::string fault = flags ? "" : toString(flags.takeError());
    const bool isCuda =
        hasCudaName(source) || (fault.empty() ? flags->isCuda : namesCuda(command.CommandLine));
    if (!isCuda && !frontend::isCOrCpp(source))
      continue;
    Entry &entry = (isCuda ? commands.entries : commands.hostEntries)[canonicalPath(source)];
    entry.path = source;
    if (!fault.empty() && isCuda)
      entry.error = fault;
    else if (fault.empty() && !llvm::is_contained(entry.flags, *flags))
      entry.flags.push_back(std::move(*flags));
  }
  return commands;
}

std::vector<std::string> CompileCommands::pathsOf(const Entries &chosen) {
  const auto paths = llvm::map_range(llvm::make_second_range(chosen), std::mem_fn(&Entry::path));
  return {paths.begin(), paths.end()};
}

const CompileCommands::Entry *CompileCommands::nearestTo(const fs::path &path) const {
  for (const Entries *each : {&entries, &hostEntries})
    if (const auto own = each->find(path); own != each->end())
      return &own->second;
  if (entries.empty() || !hasCudaName(path))
    return nullptr;
  // The entries below a folder lie in a row.
  for (fs::path folder = path.parent_path();; folder = folder.parent_path()) {
    const auto isBelow = [&](const auto &entry) {
      return std::ranges::mismatch(folder, entry.first).in1 == folder.end();
    };
    const auto first = entries.lower_bound(folder);
    if (first == entries.end() || !isBelow(*first)) {
      if (!folder.has_relative_path())
        return &entries.begin()->second;
      continue;
    }
    for (auto entry = first; entry != entries.end() && isBelow(*entry); ++entry)
      if (entry->first.stem() == path.stem())
        return &entry->second;
    return &first->second;
  }
}

std::variant<std::vector<CompilerFlags>, Diagnostic>
CompileCommands::flagsOf(const std::string &path) const {
  const Entry *entry = nearestTo(canonicalPath(path));
  if (entry == nullptr)
    return std::vector<CompilerFlags>();
  if (entry->error)
    return Diagnostic{{entry->path}, "in its compile command: " + *entry->error};
  return entry->flags;
}

std::vector<std::string> placesOfCompileCommands(const fs::path &path) {
  std::vector<std::string> places;
  std::error_code ignored;
  for (fs::path above = fs::absolute(path, ignored); above.has_relative_path();) {
    above = above.parent_path();
    places.push_back(above / FileName);
    places.push_back(above / "build" / FileName);
  }
  return places;
}

} // namespace gpuproof::engine
