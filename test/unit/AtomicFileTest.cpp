// Tests that a file is replaced whole or not at all.
#include "support/AtomicFile.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <csignal>

#include <sys/resource.h>

namespace gpuproof::test {
namespace {

namespace fs = std::filesystem;

size_t countFiles(const ScratchFolder &folder) {
  return std::distance(fs::recursive_directory_iterator(folder.path()), {});
}

TEST_CASE("any path can be written") {
  const ScratchFolder folder;
  const std::string path = folder.write("100%/%%" + std::string(253, 'a'), "old");
  CHECK(toString(writeAtomically(path, "new")).empty());
  CHECK(readFile(path) == "new");
  CHECK(countFiles(folder) == 2);
}

TEST_CASE("a link stays, even if its file is yet to be made") {
  const ScratchFolder folder;
  fs::create_symlink("file", folder.path() + "/link");
  CHECK(toString(writeAtomically(folder.path() + "/link", "new")).empty());
  CHECK(fs::is_symlink(folder.path() + "/link"));
  CHECK(readFile(folder.path() + "/file") == "new");
}

TEST_CASE("a text that is not committed leaves no trace") {
  const ScratchFolder folder;
  const std::string path = folder.write("file", "old");
  CHECK(toString(StagedFile::create(path, "new").takeError()).empty());
  CHECK(readFile(path) == "old");
  CHECK(countFiles(folder) == 1);
}

TEST_CASE("a write that fails leaves the old text") {
  const ScratchFolder folder;
  const std::string path = folder.write("a%b/file", "old");
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {4, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = toString(writeAtomically(path, "longer than the limit"));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK(error == "File too large");
  CHECK(readFile(path) == "old");
  CHECK(countFiles(folder) == 2);
}

TEST_CASE("only a regular file is replaced") {
  const ScratchFolder folder;
  CHECK(toString(writeAtomically(folder.path(), "new")) == "it is no regular file");
}

} // namespace
} // namespace gpuproof::test
