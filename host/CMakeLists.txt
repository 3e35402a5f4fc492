gpuproof_library(host USES gpuproof_query)
