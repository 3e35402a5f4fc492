gpuproof_library(lsp
  SOURCES Actions.cpp Connection.cpp Diagnostics.cpp EventLoop.cpp Framing.cpp Page.cpp Protocol.cpp
    Server.cpp Setup.cpp Stamps.cpp Syntax.cpp Text.cpp Verdicts.cpp Verification.cpp Workspace.cpp
  USES gpuproof_fix gpuproof_engine gpuproof::clang)
set_source_files_properties(Server.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUPROOF_VERSION="${PROJECT_VERSION}")
