#include "lsp/DocumentSettings.h"

#include "frontend/Language.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::lsp {
namespace {

using Entry = engine::Configurations::Entry;

/// With fewer, even on a small machine, slow kernels would keep quick ones waiting.
constexpr unsigned FewestWorkers = 4;

bool chooses(const Entry &entry, llvm::StringRef key) {
  return llvm::any_of(entry.choices,
                      [&](const engine::Choice &choice) { return choice.option->key == key; });
}

std::vector<engine::Job> jobsOf(const std::string &path, const Entry &entry) {
  std::vector<engine::Job> jobs;
  for (engine::Settings &settings : entry.settings())
    if (frontend::languageOf(path, settings.frontend.compilerArguments))
      jobs.push_back({path, std::move(settings)});
  return jobs;
}

} // namespace

DocumentSettings::DocumentSettings(const std::string &path) : path(path) {
  const engine::FileStamps::Time start = engine::FileStamps::Time::clock::now();
  engine::Configurations configurations;
  const auto plain = configurations.lookUp(path);
  if (const auto *entry = std::get_if<Entry>(&plain);
      entry != nullptr && !chooses(*entry, "compile-commands") &&
      frontend::languageByName(path) != ir::Language::OpenCL)
    for (const std::string &place : engine::placesOfCompileCommands(path)) {
      stamps.add(place, start);
      if (std::error_code ignored; std::filesystem::exists(place, ignored)) {
        overrides = {{engine::findOption("compile-commands"), place}};
        configurations = engine::Configurations({}, overrides);
        break;
      }
    }
  read(configurations);
  for (const std::string &file : configurations.consultedFiles())
    stamps.add(file, start);
}

void DocumentSettings::read(engine::Configurations &configurations) {
  holdsKernels = frontend::languageByName(path).has_value();
  const auto found = configurations.lookUp(path);
  const auto *entry = std::get_if<Entry>(&found);
  if (entry == nullptr) {
    error = std::get<gpuproof::Diagnostic>(found);
    return;
  }
  if (entry->isExcluded)
    return;
  jobs = jobsOf(path, *entry);
  holdsKernels |= !jobs.empty();

  const engine::ResolvedOptions resolved = engine::resolve(entry->choices);
  compileCommands = resolved.compileCommands;
  resources = resolved.resources;
  limitsWorkers = chooses(*entry, "jobs");
  if (!limitsWorkers)
    resources.workers = std::max(resources.workers, FewestWorkers);
  failOn = resolved.failOn;
  if (!resolved.baseline || jobs.empty())
    return;
  stamps.add(*resolved.baseline, engine::FileStamps::Time::clock::now());
  auto recorded = report::readBaseline(*resolved.baseline);
  if (auto *fault = std::get_if<gpuproof::Diagnostic>(&recorded))
    error = std::move(*fault);
  else
    baseline = std::get<report::Baseline>(std::move(recorded));
  for (engine::Job &job : jobs)
    job.settings.verify.listsEveryFault = baseline && baseline->listsEveryFault();
}

std::vector<engine::Job> DocumentSettings::otherJobs() const {
  engine::Configurations configurations({}, overrides);
  const auto own = configurations.lookUp(path);
  if (!std::holds_alternative<Entry>(own))
    return {};
  const engine::CompileCommands *commands =
      std::get<0>(configurations.commandsOf(std::get<Entry>(own)));
  if (commands == nullptr)
    return {};
  std::vector<engine::Job> all;
  for (const std::string &file : commands->files()) {
    const auto found = configurations.lookUp(file);
    if (const auto *entry = std::get_if<Entry>(&found);
        entry != nullptr && !entry->isExcluded && canonicalPath(file) != canonicalPath(path))
      llvm::append_range(all, jobsOf(file, *entry));
  }
  return all;
}

} // namespace gpuproof::lsp
