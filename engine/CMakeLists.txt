gpuproof_library(engine
  USES gpuproof_report gpuproof_frontend gpuproof_verify gpuproof_recording cereal::cereal
    Boost::headers tomlplusplus::tomlplusplus)
# These tables bring their enumerators into scope.
set_source_files_properties(FlagTable.cpp Options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
