// Tells the language of a source file.
#include "frontend/Language.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace gpuproof::frontend {

std::optional<ir::Language> languageByName(llvm::StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (llvm::is_contained({".cl", ".clh", ".ocl", ".opencl"}, extension))
    return ir::Language::OpenCL;
  if (llvm::is_contained({".cu", ".cuh"}, extension))
    return ir::Language::Cuda;
  return std::nullopt;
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
