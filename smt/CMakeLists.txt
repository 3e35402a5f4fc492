gpuproof_library(smt USES gpuproof_support gpuproof::z3)
