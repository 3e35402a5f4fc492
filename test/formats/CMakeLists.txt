find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_test(NAME formats/json-schema COMMAND Python3::Interpreter -B -m unittest json_schema
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(formats/json-schema PROPERTIES
  ENVIRONMENT GPUPROOF=$<TARGET_FILE:gpuproof> TIMEOUT 900)

# Naming the archives, and not their targets, leaves out whatever else those may come to use.
add_executable(ReportAlone ReportAlone.cpp)
target_precompile_headers(ReportAlone REUSE_FROM gpuproof_pch_common)
target_link_libraries(ReportAlone PRIVATE
  $<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_FILE:gpuproof_report>>
  $<TARGET_FILE:gpuproof_ir> $<TARGET_FILE:gpuproof_support> gpuproof_common)
add_dependencies(ReportAlone gpuproof_report)
add_test(NAME formats/report-alone COMMAND ReportAlone)
set_tests_properties(formats/report-alone PROPERTIES
  PASS_REGULAR_EXPRESSION "the time limit was reached")
