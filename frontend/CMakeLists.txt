add_subdirectory(invocation)

# Parsing the CUDA headers would take longer than all the rest of a small kernel's verification.
set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/PrecompiledHeaders)
add_custom_command(
  OUTPUT ${precompiled}.pch ${precompiled}.cpp
  COMMAND gpuproof_precompile ${precompiled}.pch ${precompiled}.cpp
  DEPENDS gpuproof_precompile
  COMMENT "Precompiling the CUDA headers"
  VERBATIM)
# Its bytes may happen to spell a trigraph, which C++20 leaves alone.
set_source_files_properties(${precompiled}.cpp PROPERTIES COMPILE_OPTIONS -Wno-trigraphs)

if(GPUPROOF_SPIRV)
  set(unused NoTranslator)
  set(translator gpuproof::spirv)
else()
  set(unused Translator)
endif()
gpuproof_library(frontend EXCEPT "/frontend/(invocation/|module/${unused}.cpp)"
  USES gpuproof_invocation gpuproof_host ${translator} PRECOMPILED clang)
# Each of these files names its functions after the built-ins of one family, so the names repeat.
file(GLOB_RECURSE tables builtins/*.cpp ptx/*.cpp)
set_source_files_properties(${tables} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(gpuproof_frontend PRIVATE ${precompiled}.cpp)
