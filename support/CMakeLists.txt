gpuproof_library(support SOURCES AtomicFile.cpp Parsing.cpp)
