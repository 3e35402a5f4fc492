#include "engine/RecordedJobs.h"

#include "engine/LineDirectives.h"
#include "recording/Wording.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace gpuproof::engine {
namespace {

using Files = std::map<std::string, std::string>;

std::string pathBelow(const std::filesystem::path &folder, llvm::StringRef path) {
  return (folder / path.str()).lexically_normal();
}

/// Of the others, none changes what a kernel means to the verifier, and many are one vendor's.
bool bearsOnMeaning(llvm::StringRef option) {
  return llvm::any_of(std::array{"-D", "-U", "-cl-std=", "-cl-single-precision-constant",
                                 "-cl-fast-relaxed-math", "-cl-finite-math-only"},
                      [&](const char *start) { return option.starts_with(start); });
}

/// The working folder of a unit. It is deep enough that no `..` leads out of the program's.
std::filesystem::path workingFolderOf(const recording::Unit &unit, std::filesystem::path folder) {
  std::vector<llvm::StringRef> paths;
  if (const auto *source = std::get_if<recording::Source>(&unit.code))
    llvm::append_range(paths, llvm::make_first_range(source->headers));
  for (llvm::StringRef option : unit.options)
    if (option.consume_front("-I"))
      paths.push_back(option);
  size_t depth = 0;
  for (const llvm::StringRef path : paths)
    depth = std::max(depth, path.count(".."));
  for (; depth > 0; --depth)
    folder /= "in";
  return folder;
}

/// A definition among the options outranks one that is not of a reserved name.
std::string macrosOf(const recording::Source &source, const recording::Device &device) {
  std::string text;
  recording::Macros macros = source.predefined;
  for (const auto &macro : device.macros)
    // Features depend on the version of the language, so only those that were seen count.
    if (!macro.first.starts_with("__opencl_c_") &&
        !llvm::is_contained(source.undefined, macro.first))
      macros.insert(macro);
  for (const std::string &name : source.undefined)
    text += "#undef " + name + "\n";
  for (const auto &[name, value] : macros)
    text += llvm::formatv(name.starts_with("__") ? "#undef {0}\n#define {0} {1}\n"
                                                 : "#ifndef {0}\n#define {0} {1}\n#endif\n",
                          name, value);
  return text;
}

std::vector<std::string> versionOf(const recording::Source &source) {
  unsigned version = 0;
  if (const auto macro = source.predefined.find("__OPENCL_C_VERSION__");
      macro == source.predefined.end() || !llvm::to_integer(macro->second, version) ||
      !llvm::is_contained({100U, 110U, 120U, 200U, 300U}, version))
    return {};
  return {llvm::formatv("-cl-std=CL{0}.{1}", version / 100, version / 10 % 10)};
}

/// Adds the unit's headers to `files`. Those below `preferred`, if there is one, come before them.
std::vector<std::string> argumentsOf(const recording::Unit &unit, const recording::Source &source,
                                     const recording::Device &device,
                                     const std::filesystem::path &folder,
                                     const std::optional<std::filesystem::path> &preferred,
                                     Files &files) {
  for (const auto &[path, text] : source.headers)
    if (!preferred || !llvm::StringRef(path).starts_with("/"))
      files[pathBelow(folder, path)] = text;
  const std::string macros = pathBelow(folder, "device-macros.h");
  files[macros] = macrosOf(source, device);

  std::vector<std::string> arguments = versionOf(source);
  llvm::append_range(arguments, std::array<std::string, 2>{"-include", macros});
  for (llvm::StringRef option : unit.options)
    if (bearsOnMeaning(option)) {
      arguments.push_back(option.str());
    } else if (option.consume_front("-I")) {
      if (preferred)
        arguments.push_back("-I" + pathBelow(*preferred, option));
      arguments.push_back((preferred ? "-idirafter" : "-I") + pathBelow(folder, option));
    }
  return arguments;
}

/// Named after its first kernel, so that a baseline outlasts the next recording.
std::string folderNameOf(const recording::Program &program, std::multiset<std::string> &taken) {
  constexpr size_t LongestName = 48;
  std::string name = program.kernels.front().name.substr(0, LongestName);
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  taken.insert(name);
  const size_t count = taken.count(name);
  return count == 1 ? name : name + "-" + std::to_string(count);
}

frontend::Options::LinkedUnit compilationOf(const recording::Unit &unit,
                                            const recording::Device &device,
                                            const std::filesystem::path &home, Files &files) {
  const std::filesystem::path folder = workingFolderOf(unit, home);
  if (const auto *spirv = std::get_if<recording::Spirv>(&unit.code)) {
    const std::string path = pathBelow(folder, "program.spv");
    files[path].assign(spirv->module.begin(), spirv->module.end());
    return {path};
  }
  const auto &source = std::get<recording::Source>(unit.code);
  std::vector<std::string> arguments =
      argumentsOf(unit, source, device, folder, std::nullopt, files);
  std::string path = pathBelow(folder, "program.cl");
  while (!files.try_emplace(path, source.text).second)
    path += ".cl";
  return {path, std::move(arguments)};
}

std::map<uint32_t, uint64_t> constantsOf(const recording::Unit &unit) {
  std::map<uint32_t, uint64_t> constants;
  if (const auto *spirv = std::get_if<recording::Spirv>(&unit.code))
    for (const auto &[id, bytes] : spirv->constants)
      for (const uint8_t byte : llvm::reverse(bytes))
        constants[id] = constants[id] << 8 | byte;
  return constants;
}

/// The unit whose text defines the kernel, if one shows it.
size_t homeOf(const std::string &kernel, const recording::Program &program) {
  const auto home = llvm::find_if(program.units, [&](const recording::Unit &unit) {
    if (const auto *spirv = std::get_if<recording::Spirv>(&unit.code))
      return llvm::toStringRef(spirv->module).contains(kernel);
    const auto *source = std::get_if<recording::Source>(&unit.code);
    return source != nullptr && llvm::is_contained(kernelNamesIn(source->text), kernel);
  });
  return home != program.units.end() ? home - program.units.begin() : 0;
}

std::optional<Diagnostic> obstacleOf(const RecordedRun &run, const recording::Program &program,
                                     const std::string &kernel) {
  if (const auto *missing =
          std::get_if<recording::NoSource>(&program.units[homeOf(kernel, program)].code)) {
    const auto [cause, remedy] = describe(*missing);
    Diagnostic error{{run.path}, "kernel '" + kernel + "' has no source: " + cause};
    if (!remedy.empty())
      error.notes.push_back({{}, remedy});
    return error;
  }
  if (run.recording.devices[program.device].addressBits != ir::PointerWidth)
    return Diagnostic{{run.path},
                      "kernel '" + kernel +
                          "' ran on a device whose addresses do not "
                          "have 64 bits, which is not modelled"};
  return std::nullopt;
}

Job jobOfUnit(const std::shared_ptr<const RecordedRun> &run, const recording::Program &program,
              size_t index, const std::filesystem::path &folder, Settings settings) {
  RecordedBuild &build = settings.recorded.emplace(run, std::vector{&program}, true);
  frontend::Options &options = settings.frontend;
  Job job;
  for (const auto [number, unit] : llvm::enumerate(program.units)) {
    if (std::holds_alternative<recording::NoSource>(unit.code))
      continue;
    auto compilation = compilationOf(
        unit, run->recording.devices[program.device],
        program.units.size() == 1 ? folder : folder / std::to_string(number + 1), build.files);
    if (number != index) {
      options.linkedUnits.push_back(std::move(compilation));
      continue;
    }
    job.path = compilation.path;
    // The user's own flags are for the user's own files.
    options.compilerArguments = std::move(compilation.compilerArguments);
    options.specializationConstants = constantsOf(unit);
  }
  job.settings = std::move(settings);
  return job;
}

} // namespace

RecordedJobs jobsOfRecording(const std::shared_ptr<const RecordedRun> &run,
                             const Settings &settings) {
  RecordedJobs made;
  for (const recording::Gap &gap : run->recording.gaps)
    made.warnings.push_back({{run->path}, "launches may be missing: " + describe(gap).cause});
  std::multiset<std::string> taken;
  for (const recording::Program &program : run->recording.programs) {
    if (program.kernels.empty())
      continue;
    const std::string folder = pathBelow(run->path, folderNameOf(program, taken));
    std::map<size_t, std::vector<std::string>> kernelsByUnit;
    for (const recording::Kernel &kernel : program.kernels)
      if (!settings.frontend.chooses(kernel.name))
        continue;
      else if (std::optional<Diagnostic> error = obstacleOf(*run, program, kernel.name))
        made.errors.push_back(std::move(*error));
      else
        kernelsByUnit[homeOf(kernel.name, program)].push_back(kernel.name);
    for (auto &[unit, kernels] : kernelsByUnit)
      made.jobs.emplace_back(jobOfUnit(run, program, unit, folder, settings))
          .settings.frontend.kernelNames = std::move(kernels);
  }
  return made;
}

std::vector<Settings> settingsAsRecorded(const std::shared_ptr<const RecordedRun> &run,
                                         llvm::ArrayRef<std::string> kernels,
                                         const Settings &settings) {
  std::vector<Settings> all;
  std::map<std::tuple<uint32_t, std::vector<std::string>>, size_t> placeOfBuild;
  for (const recording::Program &program : run->recording.programs) {
    const auto shared = llvm::find_if(program.kernels, [&](const recording::Kernel &kernel) {
      return llvm::is_contained(kernels, kernel.name);
    });
    if (shared == program.kernels.end())
      continue;
    const recording::Unit &unit = program.units[homeOf(shared->name, program)];
    const auto [place, isNew] =
        placeOfBuild.try_emplace({program.device, unit.options}, all.size());
    if (isNew)
      all.push_back(settings);
    Settings &own = all[place->second];
    RecordedBuild &build = own.recorded ? *own.recorded : own.recorded.emplace(run);
    build.programs.push_back(&program);
    build.scanned = kernels;
    const auto *source = std::get_if<recording::Source>(&unit.code);
    if (!isNew || source == nullptr)
      continue;
    const std::filesystem::path home = run->path;
    const std::vector<std::string> arguments = argumentsOf(
        unit, *source, run->recording.devices[program.device],
        workingFolderOf(unit, home / std::to_string(all.size())), home.parent_path(), build.files);
    std::vector<std::string> &given = own.frontend.compilerArguments;
    given.insert(given.begin(), arguments.begin(), arguments.end());
  }
  if (all.empty())
    all.emplace_back(settings).recorded.emplace(run);
  return all;
}

std::map<std::string, std::string> recordedTextsOf(llvm::ArrayRef<Job> jobs) {
  PresumedTexts texts;
  for (const Job &job : jobs)
    if (const std::optional<RecordedBuild> &build = job.settings.recorded)
      for (const auto &[path, text] : build->files)
        texts.add(path, text);
  return texts.finish();
}

} // namespace gpuproof::engine
