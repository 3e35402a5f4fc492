gpuproof_library(driver EXCEPT /Main.cpp$
  USES gpuproof_lsp gpuproof_project gpuproof_fix gpuproof_engine gpuproof_report gpuproof_recorder
    CLI11::CLI11)

add_executable(gpuproof Main.cpp)
target_link_libraries(gpuproof PRIVATE gpuproof_driver)
add_dependencies(gpuproof gpuproof_layer)
set_target_properties(gpuproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
