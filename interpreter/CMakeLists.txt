gpuproof_library(interpreter USES gpuproof_ir)
