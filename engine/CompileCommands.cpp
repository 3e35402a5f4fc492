// The CUDA entries of a compile_commands.json.
#include "engine/CompileCommands.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

namespace gpuproof::engine {
namespace {

namespace fs = std::filesystem;
namespace tooling = clang::tooling;

constexpr const char *FileName = "compile_commands.json";

bool hasCudaName(const fs::path &path) {
  const std::string extension = llvm::StringRef(path.extension().native()).lower();
  return extension == ".cu" || extension == ".cuh";
}

} // namespace

std::variant<CompileCommands, frontend::Diagnostic> CompileCommands::read(const std::string &path) {
  std::error_code ignored;
  const fs::path file = fs::path(path).extension() == ".json" && !fs::is_directory(path, ignored)
                            ? fs::path(path)
                            : fs::path(path) / FileName;
  const auto refuse = [&](const std::string &why) {
    return frontend::Diagnostic{{file}, "cannot read the compile commands: " + why};
  };
  const auto text = llvm::MemoryBuffer::getFile(file.native());
  if (!text)
    return refuse(text.getError().message() +
                  " (CMake writes them with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)");
  // Clang reads the file as YAML, and would take the start of a truncated one for the whole.
  if (llvm::Error error = llvm::json::parse(llvm::json::isUTF8((*text)->getBuffer())
                                                ? (*text)->getBuffer().str()
                                                : llvm::json::fixUTF8((*text)->getBuffer()))
                              .takeError())
    return refuse(toString(std::move(error)));
  std::string complaint;
  const auto database = tooling::JSONCompilationDatabase::loadFromBuffer(
      (*text)->getBuffer(), complaint, tooling::JSONCommandLineSyntax::Gnu);
  if (!database)
    return refuse(complaint);

  CompileCommands commands;
  for (const tooling::CompileCommand &command : database->getAllCompileCommands()) {
    const fs::path folder = file.parent_path() / command.Directory;
    llvm::Expected<CompilerFlags> flags = translateFlags(command.CommandLine, folder);
    const std::string fault = flags ? "" : toString(flags.takeError());
    if (!hasCudaName(command.Filename) && !(fault.empty() && flags->isCuda))
      continue;
    const std::string source = pathFrom(folder, command.Filename);
    Entry &entry = commands.entries[frontend::canonicalPath(source)];
    entry.path = source;
    if (!fault.empty())
      entry.complaint = fault;
    else if (!llvm::is_contained(entry.flags, *flags))
      entry.flags.push_back(std::move(*flags));
  }
  return commands;
}

std::vector<std::string> CompileCommands::files() const {
  const auto paths = llvm::map_range(llvm::make_second_range(entries), std::mem_fn(&Entry::path));
  return {paths.begin(), paths.end()};
}

const CompileCommands::Entry *CompileCommands::nearestTo(const fs::path &path) const {
  if (const auto own = entries.find(path); own != entries.end())
    return &own->second;
  if (entries.empty() || !hasCudaName(path))
    return nullptr;
  return &std::ranges::max_element(entries, {}, [&](const auto &entry) {
            return std::pair(
                std::distance(path.begin(), std::ranges::mismatch(path, entry.first).in1),
                path.stem() == entry.first.stem());
          })->second;
}

std::variant<std::vector<CompilerFlags>, frontend::Diagnostic>
CompileCommands::flagsOf(const std::string &path) const {
  const Entry *entry = nearestTo(frontend::canonicalPath(path));
  if (entry == nullptr)
    return std::vector<CompilerFlags>();
  if (entry->complaint)
    return frontend::Diagnostic{{entry->path}, "in its compile command: " + *entry->complaint};
  return entry->flags;
}

std::optional<std::string> findCompileCommands(const fs::path &path) {
  if (!hasCudaName(path))
    return std::nullopt;
  std::error_code ignored;
  for (fs::path above = fs::absolute(path, ignored); above.has_relative_path();) {
    above = above.parent_path();
    for (const fs::path &file : {above / FileName, above / "build" / FileName})
      if (fs::exists(file, ignored))
        return file;
  }
  return std::nullopt;
}

} // namespace gpuproof::engine
