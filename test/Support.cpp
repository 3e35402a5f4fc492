#include "test/Support.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <fstream>

namespace gpuproof::test {

namespace fs = std::filesystem;

TextRun runText(Arguments arguments) {
  if (!llvm::is_contained(arguments, "--cache-dir") && !llvm::is_contained(arguments, "explain"))
    arguments.insert(arguments.begin(), "--no-cache");
  TextRun run = {};
  llvm::raw_string_ostream out(run.out);
  llvm::raw_string_ostream errors(run.errors);
  run.status = driver::run(arguments, out, errors);
  return run;
}

JsonRun runJson(Arguments arguments) {
  arguments.insert(arguments.begin(), "--format=json");
  TextRun run = runText(std::move(arguments));
  return {run.status, nlohmann::json::parse(run.out)};
}

Arguments splitArguments(llvm::StringRef commandLine) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(commandLine, saver, words);
  return {words.begin(), words.end()};
}

std::string readFile(const std::string &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    throw std::system_error(buffer.getError(), path);
  return (*buffer)->getBuffer().str();
}

std::vector<std::string> findFiles(const std::string &folder,
                                   llvm::ArrayRef<llvm::StringRef> extensions) {
  std::vector<std::string> files;
  // Test cases are listed before `main`, where nothing could catch an exception.
  std::error_code ignored;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder, ignored))
    if (llvm::is_contained(extensions, entry.path().extension().string()))
      files.push_back(entry.path().string());
  llvm::sort(files);
  return files;
}

ScratchFolder::ScratchFolder() {
  llvm::SmallString<64> created;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("gpuproof-test", created))
    throw std::system_error(error, "cannot create a scratch folder");
  folder = std::string(created);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

std::string ScratchFolder::write(const std::string &name, llvm::StringRef text) const {
  fs::path file = folder / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << std::string_view(text);
  return file.string();
}

} // namespace gpuproof::test
