gpuproof_library(analysis USES gpuproof_ir Boost::headers)
