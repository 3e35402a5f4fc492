gpuproof_library(ir USES gpuproof_support)
