#include "support/AtomicFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>

#include <random>

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace gpuproof {
namespace {

namespace fs = std::filesystem;

llvm::Error lastError() { return llvm::errorCodeToError(llvm::errnoAsErrorCode()); }

/// Unlike `weakly_canonical`, follows a link to a file that is yet to be made.
llvm::Expected<fs::path> followLinks(fs::path path) {
  constexpr unsigned MaxLinks = 40;
  for (unsigned links = 0; links < MaxLinks; ++links) {
    std::error_code isNoLink;
    const fs::path next = fs::read_symlink(path, isNoLink);
    if (isNoLink)
      return path;
    path = path.parent_path() / next;
  }
  return llvm::errorCodeToError(std::make_error_code(std::errc::too_many_symbolic_link_levels));
}

/// Access control lists are among them.
void copyAttributes(const fs::path &from, int to) {
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  names.resize(std::max<ssize_t>(listxattr(from.c_str(), names.data(), names.size()), 0));
  for (const char *name = names.c_str(); *name != '\0'; name += std::strlen(name) + 1)
    if (const ssize_t size = getxattr(from.c_str(), name, value.data(), value.size()); size >= 0)
      fsetxattr(to, name, value.data(), size, 0);
}

llvm::Error inherit(const fs::path &from, const struct stat &status, int to) {
  // Only a privileged user may give a file away, but any member of its group may keep that.
  std::ignore = fchown(to, static_cast<uid_t>(-1), status.st_gid);
  std::ignore = fchown(to, status.st_uid, static_cast<gid_t>(-1));
  copyAttributes(from, to);
  return fchmod(to, status.st_mode & ALLPERMS) == 0 ? llvm::Error::success() : lastError();
}

llvm::Error writeAll(int descriptor, llvm::StringRef text) {
  while (!text.empty()) {
    const ssize_t written =
        llvm::sys::RetryAfterSignal(-1, ::write, descriptor, text.data(), text.size());
    if (written < 0)
      return lastError();
    text = text.drop_front(written);
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<StagedFile> StagedFile::create(const fs::path &path, llvm::StringRef text,
                                              Durability durability) {
  llvm::Expected<fs::path> target = followLinks(path);
  if (!target)
    return target.takeError();
  struct stat old = {};
  const bool exists = stat(target->c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return llvm::createStringError("it is no regular file");

  // The name is not made from the target's, which may be as long as a name can be.
  std::random_device random;
  const fs::path temporary =
      target->parent_path() / (".gpuproof-" + llvm::utohexstr(uint64_t{random()} << 32 | random()));
  const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                              exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
  if (descriptor < 0)
    return lastError();
  StagedFile staged(*target);
  staged.temporary = temporary;

  llvm::Error error = writeAll(descriptor, text);
  if (!error && exists)
    error = inherit(*target, old, descriptor);
  if (!error && durability == Durability::SurvivesCrash && fsync(descriptor) != 0)
    error = lastError();
  // A network file system may report a full disk only now.
  if (close(descriptor) != 0 && !error)
    error = lastError();
  if (error)
    return error;
  return staged;
}

StagedFile::~StagedFile() {
  if (!temporary.empty())
    unlink(temporary.c_str());
}

llvm::Error StagedFile::commit() {
  assert(!temporary.empty() && "committed twice");
  if (rename(temporary.c_str(), target.c_str()) != 0)
    return lastError();
  temporary.clear();
  return llvm::Error::success();
}

llvm::Error writeAtomically(const fs::path &path, llvm::StringRef text,
                            StagedFile::Durability durability) {
  llvm::Expected<StagedFile> staged = StagedFile::create(path, text, durability);
  return staged ? staged->commit() : staged.takeError();
}

llvm::Expected<FolderLock> FolderLock::acquire(const fs::path &folder) {
  FolderLock lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.descriptor < 0 ||
      llvm::sys::RetryAfterSignal(-1, ::flock, lock.descriptor, LOCK_EX) != 0)
    return lastError();
  return lock;
}

FolderLock::~FolderLock() {
  if (descriptor >= 0)
    close(descriptor);
}

} // namespace gpuproof
