gpuproof_library(query USES gpuproof_analysis)
