set(folder ${PROJECT_SOURCE_DIR}/frontend/headers)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/BuiltinHeaders.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/*)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedHeaders.cmake
  DEPENDS ${headers} EmbedHeaders.cmake
  COMMENT "Embedding the built-in headers"
  VERBATIM)

gpuproof_library(invocation EXCEPT /Precompile.cpp$ USES gpuproof_ir gpuproof::clang PRECOMPILED clang)
target_sources(gpuproof_invocation PRIVATE ${embedded})

add_executable(gpuproof_precompile Precompile.cpp)
target_link_libraries(gpuproof_precompile PRIVATE gpuproof_invocation)
