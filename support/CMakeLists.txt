gpuproof_library(support)
