gpuproof_library(report USES gpuproof_ir nlohmann_json::nlohmann_json)
