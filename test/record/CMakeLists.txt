find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_library(MockExtensions MODULE MockExtensions.cpp)
target_compile_options(MockExtensions PRIVATE -Wall -Wextra)
target_link_libraries(MockExtensions PRIVATE gpuproof::opencl)

set(environment GPUPROOF=$<TARGET_FILE:gpuproof> MOCK_EXTENSIONS=$<TARGET_FILE:MockExtensions>
  POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl)
foreach(topic arguments command extensions processes programs verdicts)
  add_test(NAME record/${topic} COMMAND Python3::Interpreter -B -m unittest -v ${topic}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(record/${topic} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "PoCL is not installed")
endforeach()
