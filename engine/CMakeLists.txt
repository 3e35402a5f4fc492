gpuproof_library(engine
  SOURCES
    Archive.cpp
    Cache.cpp
    CompileCommands.cpp
    Compiler.cpp
    CompilerFlags.cpp
    Configuration.cpp
    ConfigurationFile.cpp
    FlagTable.cpp
    Failures.cpp
    KernelIndex.cpp
    Options.cpp
    Pipeline.cpp
    Placement.cpp
    Repeats.cpp
    Settings.cpp
    Shape.cpp
    Targets.cpp
    Verifier.cpp
    Workers.cpp
  USES gpuproof_report gpuproof_frontend gpuproof_verify cereal::cereal Boost::headers
    tomlplusplus::tomlplusplus)
set_source_files_properties(Cache.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUPROOF_VERSION="${PROJECT_VERSION}")
