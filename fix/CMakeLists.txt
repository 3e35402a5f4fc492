gpuproof_library(fix
  SOURCES Candidates.cpp Files.cpp Fix.cpp Judge.cpp Patch.cpp Race.cpp Readers.cpp Text.cpp
    Trials.cpp
  USES gpuproof_engine gpuproof_analysis)
