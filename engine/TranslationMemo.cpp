#include "engine/TranslationMemo.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::engine {

TranslationMemo::Key TranslationMemo::keyOf(const Job &job) {
  const frontend::Options &options = job.settings.frontend;
  return {job.path, options.cudaArch, options.compilerArguments, options.kernelNames};
}

TranslationMemo::Texts TranslationMemo::unsavedAmong(const std::set<std::string> &files,
                                                     const Job &job) {
  Texts texts;
  for (const auto &[path, text] : job.settings.frontend.unsavedFiles)
    if (std::string canonical = canonicalPath(path); files.contains(canonical))
      texts.emplace(std::move(canonical), text);
  return texts;
}

void TranslationMemo::remember(const Job &job, const frontend::Translation &translation,
                               FileStamps::Time start) {
  const std::scoped_lock lock(mutex);
  // A compilation that failed outright may succeed another time.
  if (entries.contains(keyOf(job)) ||
      (!translation.errors.empty() && translation.includedFiles.empty()))
    return;
  Entry entry{translation};
  for (const std::string &file :
       llvm::concat<const std::string>(llvm::ArrayRef(job.path), translation.includedFiles)) {
    entry.files.insert(canonicalPath(file));
    entry.stamps.add(file, start);
  }
  for (const std::string &file : translation.absentFiles) {
    entry.files.insert(canonicalPath(file));
    entry.stamps.addAbsent(file);
  }
  entry.unsavedFiles = unsavedAmong(entry.files, job);
  entries.emplace(keyOf(job), std::move(entry));
}

std::optional<frontend::Translation> TranslationMemo::recall(const Job &job) {
  const std::scoped_lock lock(mutex);
  const auto found = entries.find(keyOf(job));
  if (found == entries.end())
    return std::nullopt;
  const Entry &entry = found->second;
  if (entry.unsavedFiles == unsavedAmong(entry.files, job) && !entry.stamps.areStale())
    return entry.translation;
  entries.erase(found);
  return std::nullopt;
}

} // namespace gpuproof::engine
