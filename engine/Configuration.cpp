#include "engine/Configuration.h"

#include "engine/ConfigurationFile.h"
#include "engine/RecordedJobs.h"
#include "frontend/Language.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::engine {

namespace fs = std::filesystem;

std::vector<Settings> Configurations::Entry::settings() const {
  const Targets chosen = resolve(choices).targets;
  std::vector<Settings> all;
  std::set<std::pair<std::string, std::vector<std::string>>> seen;
  for (const CompilerFlags &flags : commands.empty() ? std::vector<CompilerFlags>(1) : commands) {
    Targets targets = chosen.empty() ? flags.targets : chosen;
    if (targets.empty())
      targets = {frontend::Options().cudaArch};
    std::vector<Choice> merged;
    if (flags.isCuda)
      merged.push_back({findOption("compiler-arguments"), "-xcuda"});
    if (targets.size() > 1)
      merged.push_back({findOption("compiler-arguments"), archListOf(targets)});
    for (const std::string &argument : flags.arguments)
      merged.push_back({findOption("compiler-arguments"), argument});
    llvm::append_range(merged, choices);
    Settings settings = resolve(merged).settings;
    settings.frontend.directives = directives;
    for (const std::string &target : targets) {
      settings.frontend.cudaArch = target;
      if (seen.emplace(target, settings.frontend.compilerArguments).second)
        llvm::append_range(all, run ? settingsAsRecorded(run, kernels, settings)
                                    : std::vector{settings});
    }
  }
  return all;
}

std::vector<Settings> Configurations::Entry::hostSettings(llvm::StringRef path) const {
  std::vector<Settings> all;
  std::set<std::vector<std::string>> seen;
  for (const Settings &device : settings()) {
    std::vector<std::string> arguments =
        frontend::LanguageArguments(device.frontend.compilerArguments).others;
    std::erase_if(arguments, [&](llvm::StringRef argument) {
      return argument.starts_with("-D__CUDA_ARCH_LIST__") ||
             (frontend::isC(path) && argument.ltrim('-').starts_with("std="));
    });
    if (seen.insert(arguments).second)
      all.push_back({.frontend = {.compilerArguments = std::move(arguments)},
                     .checks = device.checks,
                     .verify = device.verify});
  }
  return all;
}

std::variant<const CompileCommands *, Diagnostic> Configurations::commandsOf(const Entry &entry) {
  const std::optional<std::string> path = resolve(entry.choices).compileCommands;
  if (!path)
    return nullptr;
  auto found = databases.find(*path);
  if (found == databases.end())
    found = databases.emplace(*path, CompileCommands::read(*path, consulted)).first;
  if (const auto *error = std::get_if<Diagnostic>(&found->second))
    return *error;
  return &std::get<CompileCommands>(found->second);
}

std::variant<Configurations::Entry, Diagnostic> Configurations::lookUp(const fs::path &path) {
  return withRecording(withCommands(lookUpChoices(path), path), path);
}

std::variant<Configurations::Entry, Diagnostic>
Configurations::withRecording(std::variant<Entry, Diagnostic> found, const fs::path &path) {
  auto *entry = std::get_if<Entry>(&found);
  if (entry == nullptr || entry->isExcluded)
    return found;
  const ResolvedOptions resolved = resolve(entry->choices);
  const frontend::Options &options = resolved.settings.frontend;
  if (!resolved.launches || isRecording(path.native()) ||
      (frontend::languageOf(path.native(), options.compilerArguments) != ir::Language::OpenCL &&
       !frontend::isModuleByName(path.native())))
    return found;
  consulted.insert(*resolved.launches);
  auto known = runs.find(*resolved.launches);
  if (known == runs.end())
    known = runs.emplace(*resolved.launches, RecordedRun::read(*resolved.launches)).first;
  if (const auto *error = std::get_if<Diagnostic>(&known->second))
    return *error;
  entry->run = std::get<0>(known->second);
  if (const auto text = frontend::readSource(path, options))
    entry->kernels = kernelNamesIn(*text);
  return found;
}

std::optional<Configurations::Entry> Configurations::lookUpAsCuda(const fs::path &path) {
  const fs::path twin = fs::path(path).replace_extension(".cu");
  auto found = withCommands(lookUpChoices(path, twin), twin);
  auto *entry = std::get_if<Entry>(&found);
  return entry != nullptr ? std::optional(std::move(*entry)) : std::nullopt;
}

std::variant<Configurations::Entry, Diagnostic>
Configurations::withCommands(std::variant<Entry, Diagnostic> found, const fs::path &path) {
  auto *entry = std::get_if<Entry>(&found);
  if (entry == nullptr)
    return found;
  const auto database = commandsOf(*entry);
  if (const auto *error = std::get_if<Diagnostic>(&database))
    return *error;
  if (const CompileCommands *commands = std::get<0>(database)) {
    auto flags = commands->flagsOf(path);
    if (std::holds_alternative<Diagnostic>(flags) && !entry->isExcluded)
      return std::get<Diagnostic>(flags);
    if (auto *all = std::get_if<0>(&flags))
      entry->commands = std::move(*all);
  }
  return found;
}

bool Configurations::excludes(const fs::path &file, const fs::path &source) {
  std::error_code ignored;
  const fs::path home = fs::absolute(source, ignored).lexically_normal().parent_path();
  const auto isExcluded = [&](fs::path path) {
    for (; std::ranges::mismatch(path, home).in1 != path.end(); path = path.parent_path()) {
      const auto found = lookUpChoices(path);
      // A configuration that cannot be read may well exclude the file.
      if (const auto *entry = std::get_if<Entry>(&found); entry == nullptr || entry->isExcluded)
        return true;
    }
    return false;
  };
  return isExcluded(fs::absolute(file, ignored).lexically_normal()) ||
         isExcluded(canonicalPath(file));
}

std::optional<std::string> Configurations::fileFor(const fs::path &path) {
  if (const auto *named = std::get_if<std::string>(&source))
    return *named;
  if (std::holds_alternative<NoConfiguration>(source))
    return std::nullopt;
  std::error_code ignored;
  for (fs::path above = fs::absolute(path, ignored).lexically_normal();;
       above = above.parent_path()) {
    const fs::path file = above / "gpuproof.toml";
    consulted.insert(file);
    // Messages name it in the way that the user names the source.
    if (fs::exists(file, ignored))
      return path.is_absolute() ? file : file.lexically_proximate(fs::current_path(ignored));
    if (!above.has_relative_path())
      return std::nullopt;
  }
}

std::variant<Configurations::Entry, Diagnostic>
Configurations::lookUpChoices(const fs::path &path, const std::optional<fs::path> &twin) {
  const std::optional<std::string> name = fileFor(path);
  if (!name)
    return Entry{overrides};
  auto [reading, isNew] = readings.try_emplace(*name);
  if (isNew) {
    auto read = readConfiguration(*name);
    if (auto *file = std::get_if<ConfigurationFile>(&read))
      reading->second = std::make_shared<const ConfigurationFile>(std::move(*file));
    else
      reading->second = std::get<Diagnostic>(read);
  }
  if (const auto *error = std::get_if<Diagnostic>(&reading->second))
    return *error;

  const ConfigurationFile &file = *std::get<0>(reading->second);
  std::error_code ignored;
  auto isIn = [&](const fs::path &each, llvm::ArrayRef<PathPattern> patterns) {
    const fs::path relative =
        fs::absolute(each, ignored).lexically_normal().lexically_relative(file.folder);
    return relative != "." && llvm::any_of(patterns, [&](const PathPattern &pattern) {
             return pattern.matches(relative);
           });
  };
  Entry entry{.isExcluded = isIn(path, file.exclusions)};
  for (const ConfigurationFile::Section &section : file.sections)
    if (section.paths.empty() || isIn(path, section.paths) ||
        (twin && isIn(*twin, section.paths))) {
      llvm::append_range(entry.choices, section.choices);
      llvm::append_range(entry.directives, section.directives);
    }
  llvm::append_range(entry.choices, overrides);
  return entry;
}

} // namespace gpuproof::engine
