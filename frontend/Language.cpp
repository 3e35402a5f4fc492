#include "frontend/Language.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace gpuproof::frontend {

namespace {

struct FileType {
  FileKind kind;
  std::optional<ir::Language> language = {};
};

FileType fileTypeOf(llvm::StringRef path) {
  using enum FileKind;
  return llvm::StringSwitch<FileType>(llvm::sys::path::extension(path).lower())
      .Cases({".cl", ".ocl", ".opencl"}, {DeviceSource, ir::Language::OpenCL})
      .Case(".clh", {DeviceHeader, ir::Language::OpenCL})
      .Case(".cu", {DeviceSource, ir::Language::Cuda})
      .Case(".cuh", {DeviceHeader, ir::Language::Cuda})
      .Cases({".c", ".cc", ".cpp", ".cxx", ".hip"}, {HostSource})
      .Cases({".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tpp"}, {Header})
      .Default({Other});
}

} // namespace

FileKind kindByName(llvm::StringRef path) { return fileTypeOf(path).kind; }

std::optional<ir::Language> languageByName(llvm::StringRef path) {
  return fileTypeOf(path).language;
}

// To compilers, `.C` is C++.
bool isC(llvm::StringRef path) { return llvm::sys::path::extension(path) == ".c"; }

bool isCOrCpp(llvm::StringRef path) {
  return kindByName(path) == FileKind::HostSource && !path.ends_with_insensitive(".hip");
}

bool isModuleByName(llvm::StringRef path) {
  return llvm::is_contained({".bc", ".ll", ".spv"}, llvm::sys::path::extension(path).lower());
}

std::optional<ir::Language> languageCalled(llvm::StringRef name) {
  if (name == "cl" || name == "opencl")
    return ir::Language::OpenCL;
  if (name == "cuda" || name == "cu")
    return ir::Language::Cuda;
  return std::nullopt;
}

LanguageArguments::LanguageArguments(llvm::ArrayRef<std::string> arguments) {
  while (!arguments.empty()) {
    const std::string &argument = arguments.consume_front();
    if (!argument.starts_with("-x"))
      others.push_back(argument);
    else if (argument == "-x" && !arguments.empty())
      language = arguments.consume_front();
    else
      language = argument.substr(2);
  }
}

std::optional<ir::Language> languageOf(llvm::StringRef path,
                                       llvm::ArrayRef<std::string> compilerArguments) {
  const std::optional<std::string> named = LanguageArguments(compilerArguments).language;
  return named ? languageCalled(*named) : languageByName(path);
}

} // namespace gpuproof::frontend
