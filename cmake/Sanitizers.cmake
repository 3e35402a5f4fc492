# Builds every target with ASan and UBSan, whose first report ends the process.

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
target_compile_options(gpuproof_common INTERFACE ${sanitizers})
# As shared libraries, GCC's two runtimes do not agree on where reports go.
target_link_options(gpuproof_common INTERFACE
  ${sanitizers} "$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")

# The options are compiled in, since tests run programs with an empty environment.
set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports)
file(MAKE_DIRECTORY ${reports})
add_library(gpuproof_sanitizer_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/SanitizerOptions.cpp)
target_compile_definitions(gpuproof_sanitizer_options PRIVATE GPUPROOF_REPORTS="${reports}")
add_dependencies(gpuproof_common gpuproof_sanitizer_options)
target_link_libraries(gpuproof_common INTERFACE $<TARGET_OBJECTS:gpuproof_sanitizer_options>)
