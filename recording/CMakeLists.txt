gpuproof_library(recording USES gpuproof_support gpuproof::opencl)
