gpuproof_library(driver
  SOURCES
    CommandLine.cpp
    Driver.cpp
    Fixing.cpp
    Inputs.cpp
    Inspection.cpp
    ProgressLine.cpp
    Project.cpp
    SourceFinder.cpp
    StatisticsTable.cpp
    Verification.cpp
  USES gpuproof_lsp gpuproof_fix gpuproof_engine gpuproof_report CLI11::CLI11)
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUPROOF_VERSION="${PROJECT_VERSION}")

add_executable(gpuproof Main.cpp)
target_link_libraries(gpuproof PRIVATE gpuproof_driver)
set_target_properties(gpuproof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
