#include "fix/EditVerifier.h"

#include "engine/Compiler.h"

#include "engine/PositionMap.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gpuproof::fix {
namespace {

bool isAbout(const report::KernelReport &result, const ir::Kernel &kernel) {
  return result.name == kernel.name &&
         result.position == kernel.locations[kernel.location].position;
}

/// What two launches of one kernel give together.
report::KernelReport unite(report::KernelReport result, const report::KernelReport &other) {
  using enum result::Verdict;
  constexpr std::array Worsening{Proved, Conditional, Unknown, Bug};
  result.verdict =
      *std::max(llvm::find(Worsening, result.verdict), llvm::find(Worsening, other.verdict));
  llvm::append_range(result.findings, other.findings);
  llvm::append_range(result.conditions, other.conditions);
  return result;
}

/// Other kernels than the chosen ones may run the edited code, so they are all to be translated.
/// The preconditions stay with those that they were meant for.
void chooseAllKernels(frontend::Options &options) {
  if (options.kernelNames.empty())
    return;
  for (const std::string &precondition : std::exchange(options.preconditions, {}))
    for (const std::string &name : options.kernelNames)
      options.directives.push_back({name, "requires " + precondition, {"<command line>"}});
  options.kernelNames.clear();
}

frontend::Translation translateWithFunctions(engine::Job job, const engine::Resources &resources,
                                             const std::stop_token &stop) {
  job.settings.frontend.describesFunctions = true;
  job.settings.frontend.ignoresHostCode = true;
  frontend::Translation translation;
  engine::Workers workers(1);
  engine::addCompilation(workers, job, resources,
                         [&](frontend::Translation result) { translation = std::move(result); });
  workers.run(stop);
  return translation;
}

void selectChecks(EditVerifier::Mode mode, query::Checks &checks) {
  switch (mode) {
  case EditVerifier::Mode::AsConfigured:
    break;
  case EditVerifier::Mode::RacesWithinBlocks:
    checks.enabled = {ir::Check::Race};
    checks.onlyWithinBlocks = true;
    break;
  case EditVerifier::Mode::Divergence:
    checks.enabled = {ir::Check::Divergence};
    break;
  }
}

/// Gives a result about the edited `texts` the positions that it has in the original ones.
void moveBack(result::Result &result, const std::map<std::string, EditedText> &texts) {
  CanonicalPaths canonical;
  engine::forEachPosition(result, [&](Position &position) {
    if (const auto text = texts.find(canonical(position.file)); text != texts.end())
      position = text->second.originOf(position);
  });
}

} // namespace

EditVerifier::EditVerifier(engine::Job original, const engine::Resources &resources,
                           const Scope &scope, std::stop_token stop)
    : resources(resources), stop(std::move(stop)), scope(scope), job(std::move(original)) {
  frontend::Options &options = job.settings.frontend;
  for (auto &[file, text] : std::exchange(options.unsavedFiles, {}))
    options.unsavedFiles.emplace(canonicalPath(file), std::move(text));
  originalOf(job.path);
  chooseAllKernels(options);
  job.settings.verify.solverLog = job.settings.verify.log = nullptr;
  const auto start = engine::timeOfEndedWorkers();
  translated = translateWithFunctions(job, resources, this->stop);
  spent += engine::timeOfEndedWorkers() - start;
}

std::string EditVerifier::nameOf(const std::string &file) const {
  const std::string canonical = canonicalPath(file);
  std::set<std::string> tried;
  for (const ir::Kernel &kernel : translated.kernels)
    for (const ir::Location &location : kernel.locations)
      if (const std::string &name = location.position.file;
          tried.insert(name).second && canonicalPath(name) == canonical)
        return name;
  return file;
}

const std::string *EditVerifier::originalOf(const std::string &file) {
  frontend::Options &options = job.settings.frontend;
  auto text = frontend::readSource(file, options);
  if (!text)
    return nullptr;
  return &options.unsavedFiles.try_emplace(canonicalPath(file), std::move(*text)).first->second;
}

report::Report EditVerifier::check(const engine::Job &edited) const {
  const auto start = engine::FileStamps::Time::clock::now();
  engine::Observer observer{.stop = stop};
  observer.onTranslation = [&](const engine::Job &each, const frontend::Translation &translation) {
    if (each.path != edited.path)
      scope.translations->remember(each, translation, start);
  };
  const auto search = [&](engine::NeighbourQuery query) {
    // The includers of a header are checked as jobs of their own.
    query.files.clear();
    query.kernels.clear();
    std::vector<engine::Neighbour> found;
    for (const engine::Job &other : scope.jobs)
      if (other.role == engine::Job::Role::Host &&
          !query.compiled.contains(canonicalPath(other.path)))
        found.push_back({other});
    if (found.empty() && scope.neighbours)
      found = scope.neighbours(query);
    for (engine::Neighbour &neighbour : found) {
      neighbour.isInOtherShard = true;
      neighbour.job.settings.frontend.unsavedFiles = edited.settings.frontend.unsavedFiles;
      neighbour.translation = scope.translations->recall(neighbour.job);
    }
    return found;
  };
  return engine::check(edited, resources, observer, search);
}

const report::KernelReport *EditVerifier::run(const ir::Kernel &kernel, const Edits &edits,
                                              Mode mode) {
  const auto [entry, isNew] = results.try_emplace({&kernel, edits, mode});
  std::optional<report::KernelReport> &result = entry->second;
  if (!isNew || stop.stop_requested())
    return result ? &*result : nullptr;

  std::map<std::string, EditedText> texts;
  for (const auto &[file, itsEdits] : groupByFile(edits)) {
    const std::string *original = originalOf(file);
    if (original == nullptr)
      return nullptr;
    texts.try_emplace(file, SourceText(*original), itsEdits);
  }
  engine::Job edited = job;
  edited.settings.frontend.kernelNames = {"::" + kernel.name};
  for (const auto &[file, text] : texts)
    edited.settings.frontend.unsavedFiles[file] = text.content();
  selectChecks(mode, edited.settings.checks);

  const auto start = engine::timeOfEndedWorkers();
  report::Report report = check(edited);
  spent += engine::timeOfEndedWorkers() - start;
  for (report::KernelReport &each : report.kernels) {
    moveBack(each, texts);
    if (isAbout(each, kernel))
      result = result ? unite(std::move(*result), each) : std::move(each);
  }
  return result ? &*result : nullptr;
}

std::map<std::string, Edits> groupByFile(const Edits &edits) {
  std::map<std::string, Edits> groups;
  for (const Edit &edit : edits)
    groups[canonicalPath(edit.position.file)].push_back(edit);
  return groups;
}

const ir::Kernel *findKernel(const frontend::Translation &translation,
                             const report::KernelReport &result) {
  const auto found = llvm::find_if(
      translation.kernels, [&](const ir::Kernel &kernel) { return isAbout(result, kernel); });
  return found != translation.kernels.end() ? &*found : nullptr;
}

} // namespace gpuproof::fix
