#include "recorder/LayerEnvironment.h"

#include "recording/Journal.h"

namespace gpuproof::recorder {
namespace {

namespace fs = std::filesystem;

constexpr const char *LayersVariable = "OPENCL_LAYERS";

/// It lies beside the program in a build folder, and among the libraries of an installation.
llvm::Expected<fs::path> findLayer() {
  constexpr const char *Name = "libgpuproof-layer.so";
  std::error_code error;
  const fs::path folder = fs::read_symlink("/proc/self/exe", error).parent_path();
  const fs::path installed = folder.parent_path() / "lib/gpuproof" / Name;
  for (const fs::path &layer : {folder / Name, installed})
    if (fs::exists(layer, error))
      return layer;
  return llvm::createStringError("its layer is missing: there is no '" + installed.string() + "'");
}

} // namespace

llvm::Expected<Environment> layerEnvironment(const fs::path &journal) {
  llvm::Expected<fs::path> layer = findLayer();
  if (!layer)
    return layer.takeError();
  std::string layers = *layer;
  if (layers.find(':') != std::string::npos)
    return llvm::createStringError("the loader cannot load '" + layers +
                                   "', whose path has a colon");
  // The first is nearest to the driver, and so sees what the others have made of each call.
  if (const char *others = std::getenv(LayersVariable); others && *others)
    layers.append(":").append(others);

  Environment environment = {
      {"AF_JIT_KERNEL_CACHE_DIRECTORY", journal},
      {"GGML_OPENCL_KERNEL_CACHE_DIR", "off"},
      {"JAVACL_CACHE_BINARIES", "0"},
      {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
      {"PYOPENCL_NO_CACHE", "1"},
  };
  std::erase_if(environment,
                [](const auto &variable) { return std::getenv(variable.first.c_str()); });
  environment[LayersVariable] = layers;
  environment[recording::journal::FolderVariable] = journal;
  return environment;
}

} // namespace gpuproof::recorder
