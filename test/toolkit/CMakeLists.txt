find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_test(NAME toolkit/conformance
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/conformance.py)
set_tests_properties(toolkit/conformance PROPERTIES
  ENVIRONMENT "GPUPROOF=$<TARGET_FILE:gpuproof>;CXX=${CMAKE_CXX_COMPILER}"
  SKIP_RETURN_CODE 77)

add_test(NAME toolkit/cub_source
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/cub_source.py)
set_tests_properties(toolkit/cub_source PROPERTIES
  ENVIRONMENT GPUPROOF=$<TARGET_FILE:gpuproof> SKIP_RETURN_CODE 77)
