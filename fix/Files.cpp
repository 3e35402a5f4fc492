// Writes fixes into the user's files.
#include "fix/Dependents.h"
#include "fix/Fix.h"
#include "fix/Race.h"
#include "support/AtomicFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace gpuproof::fix {
namespace {

namespace fs = llvm::sys::fs;

Diagnostic changedMeanwhile(std::string file) {
  return {{std::move(file)}, "the file has changed since it was verified, so no fix is applied"};
}

Diagnostic cannotWrite(std::string file, llvm::Error error) {
  return {{std::move(file)}, "cannot write the fix: " + llvm::toString(std::move(error))};
}

llvm::Expected<StagedFile> stage(const std::string &path, llvm::StringRef text) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    return llvm::errorCodeToError(error);
  if ((status.permissions() & fs::all_write) == fs::no_perms || !fs::can_write(path))
    return llvm::createStringError("it is read-only");
  // Only writing in place would reach them all, and a failure would then leave half a file.
  if (status.getLinkCount() > 1)
    return llvm::createStringError("it has other hard links, which would keep the old text");
  return StagedFile::create(path, text);
}

/// Replaces no file until the new text of all is on disk, and all are seen to be as they were.
std::optional<Diagnostic> write(const Edits &edits, EditVerifier &verifier) {
  const std::map<std::string, Edits> files = groupByFile(edits);
  const auto nameOf = [&](const std::string &file) { return files.at(file).front().position.file; };
  std::map<std::string, StagedFile> staged;
  std::map<std::filesystem::path, std::string> folders;
  for (const auto &[file, itsEdits] : files) {
    llvm::Expected<StagedFile> text =
        stage(file, EditedText(SourceText(*verifier.originalOf(file)), itsEdits).content());
    if (!text)
      return cannotWrite(nameOf(file), text.takeError());
    staged.emplace(file, std::move(*text));
    folders.emplace(std::filesystem::path(file).parent_path(), file);
  }
  // All runs take their locks in the order of the folders' names.
  std::vector<FolderLock> locks;
  for (const auto &[folder, file] : folders) {
    llvm::Expected<FolderLock> lock = FolderLock::acquire(folder);
    if (!lock)
      return cannotWrite(nameOf(file), lock.takeError());
    locks.push_back(std::move(*lock));
  }
  for (const std::string &file : llvm::make_first_range(files))
    if (const auto onDisk = frontend::readSource(file, {});
        !onDisk || *onDisk != *verifier.originalOf(file))
      return changedMeanwhile(nameOf(file));
  for (auto &[file, text] : staged)
    if (llvm::Error error = text.commit())
      return cannotWrite(nameOf(file), std::move(error));
  return std::nullopt;
}

/// Gathers the fixes of several kernels, which may share code.
class Selection {
public:
  Selection(EditVerifier &verifier, Dependents &dependents)
      : verifier(verifier), dependents(dependents) {}

  std::vector<report::Fix> fixes;
  Edits edits;

  /// Returns false if the source no longer gives the findings that the fixes are for.
  bool consider(const report::KernelReport &result) {
    const ir::Kernel *kernel = findKernel(verifier.translation(), result);
    const report::KernelReport *now = kernel != nullptr ? verifier.run(*kernel, {}) : nullptr;
    if (now == nullptr)
      return false;
    Validator validator(verifier, *kernel, *now);
    for (const report::Fix &fix : result.fixes) {
      Findings faults;
      for (const size_t index : fix.cures) {
        faults.push_back(&result.findings[index]);
        if (!hasFinding(*now, *faults.back()))
          return false;
      }
      // The fix for one instantiation of a template mostly cures the others too.
      if (validator.accepts(edits, faults, edits.size()))
        continue;
      Edits more = edits;
      llvm::copy_if(fix.edits, std::back_inserter(more),
                    [&](const Edit &edit) { return !isChosen(edit); });
      if (validator.accepts(more, faults, edits.size()) &&
          dependents.accept(more, faults, edits.size())) {
        edits = std::move(more);
        fixes.push_back(fix);
      }
    }
    return true;
  }

private:
  bool isChosen(const Edit &edit) const {
    return llvm::any_of(edits, [&](const Edit &other) {
      return other.position == edit.position && other.text == edit.text;
    });
  }

  EditVerifier &verifier;
  Dependents &dependents;
};

} // namespace

std::variant<std::vector<report::Fix>, Diagnostic> applyToFiles(const engine::Job &job,
                                                                const report::Report &report,
                                                                const engine::Resources &resources,
                                                                const Scope &scope) {
  auto fixable = llvm::make_filter_range(
      report.kernels, [](const report::KernelReport &result) { return !result.fixes.empty(); });
  if (fixable.empty())
    return std::vector<report::Fix>();
  EditVerifier verifier(job, resources, scope, {});
  Dependents dependents(job, verifier, scope);
  Selection selection(verifier, dependents);
  if (!llvm::all_of(fixable,
                    [&](const report::KernelReport &each) { return selection.consider(each); }))
    return changedMeanwhile(job.path);
  if (std::optional<Diagnostic> error = write(selection.edits, verifier))
    return *error;
  return std::move(selection.fixes);
}

} // namespace gpuproof::fix
