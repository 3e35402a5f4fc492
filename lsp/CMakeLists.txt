gpuproof_library(lsp USES gpuproof_fix gpuproof_project gpuproof_engine gpuproof::clang)
