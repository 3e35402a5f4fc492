gpuproof_library(report USES gpuproof_ir)
