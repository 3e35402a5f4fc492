gpuproof_library(project USES gpuproof_engine)
