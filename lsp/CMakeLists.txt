gpuproof_library(lsp USES gpuproof_fix gpuproof_engine gpuproof::clang)
