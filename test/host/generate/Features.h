// The things that host code does, each as a function that writes a few statements.
#pragma once

#include "test/host/generate/Launches.h"

namespace gpuproof::host_campaign {

class Generator;

/// What a feature asks of the program and of the file that it is in.
enum class Need : uint8_t {
  Nothing,
  CudaFile,
  /// The program differs from run to run.
  Input,
  InputAndCudaFile,
};

struct Feature {
  const char *name;
  /// It adds what it declares to the scope, for later statements and launches to use.
  void (*write)(Generator &);
  Need need = Need::Nothing;
  int weight = 10;
};

llvm::ArrayRef<Feature> valueFeatures();
llvm::ArrayRef<Feature> controlFeatures();
llvm::ArrayRef<Feature> callFeatures();
llvm::ArrayRef<Feature> objectFeatures();
llvm::ArrayRef<Feature> memoryFeatures();
llvm::ArrayRef<Feature> libraryFeatures();

} // namespace gpuproof::host_campaign
