#include "engine/HostPrograms.h"

#include "engine/Archive.h"

namespace gpuproof::engine {
namespace {

/// The reader keeps to a budget of steps, so this only ends one that has gone wrong.
constexpr std::chrono::seconds MostReadingTime{120};

std::vector<host::Unit> unitsOf(llvm::ArrayRef<CompiledFile> files) {
  std::vector<host::Unit> units;
  for (const auto &[path, options, translation] : files)
    units.push_back(
        {path, options->cudaArch, *translation->hostCode, translation->kernels, options->launch});
  return units;
}

void distribute(host::Reading &reading, llvm::ArrayRef<CompiledFile> files) {
  for (const auto [file, launches] : llvm::zip_equal(files, reading.launches))
    file.translation->launches = std::move(launches);
}

} // namespace

std::vector<std::vector<CompiledFile>> groupByPrograms(llvm::ArrayRef<CompiledFile> files) {
  std::vector<CompiledFile> read;
  llvm::copy_if(files, std::back_inserter(read),
                [](const CompiledFile &file) { return file.translation->hostCode != nullptr; });
  std::vector<std::vector<CompiledFile>> groups;
  for (const std::vector<size_t> &indices : host::groupByPrograms(unitsOf(read))) {
    std::vector<CompiledFile> &group = groups.emplace_back();
    for (const size_t index : indices)
      group.push_back(read[index]);
    // The order in which files were named or found is of no account.
    std::ranges::stable_sort(group, {}, &CompiledFile::path);
  }
  return groups;
}

void readLaunches(llvm::ArrayRef<CompiledFile> files) {
  for (const std::vector<CompiledFile> &group : groupByPrograms(files)) {
    host::Reading reading = host::readLaunches(unitsOf(group));
    distribute(reading, group);
  }
}

void addReading(Workers &workers, std::vector<CompiledFile> group, const Resources &resources,
                std::function<void(host::Wanted)> finish) {
  const auto files = std::make_shared<const std::vector<CompiledFile>>(std::move(group));
  workers.add(
      {[files] { return pack(host::readLaunches(unitsOf(*files))); },
       {MostReadingTime, resources.memoryBytes},
       [files, finish = std::move(finish)](const Outcome &outcome) {
         if (const auto *bytes = std::get_if<std::string>(&outcome)) {
           host::Reading reading = unpackReading(*bytes);
           distribute(reading, *files);
           return finish(std::move(reading.wanted));
         }
         const auto &failure = std::get<Failure>(outcome);
         for (const auto &[path, options, translation] : *files) {
           translation->launches.assign(translation->kernels.size(), {.hasOthers = true});
           if (!translation->kernels.empty())
             translation->warnings.push_back(
                 {{path},
                  "its kernels are verified for any launch, as reading the host code failed: " +
                      (failure.cause == Failure::Cause::Crashed ? failure.detail
                                                                : "a limit was reached")});
         }
         finish({});
       }});
}

} // namespace gpuproof::engine
