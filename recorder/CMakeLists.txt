gpuproof_library(recorder USES gpuproof_recording Boost::headers)
