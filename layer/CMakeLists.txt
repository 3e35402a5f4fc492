# This is loaded into others' programs, which may have any LLVM and any C++ library of their own. So
# it has none of gpuproof_common, and needs only the C library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpuproof_layer MODULE ${sources})
target_include_directories(gpuproof_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(gpuproof_layer PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(gpuproof_layer PRIVATE gpuproof::opencl Boost::headers Threads::Threads)
# Drivers keep our callbacks after a loader has closed the library, hence `nodelete`.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(gpuproof_layer PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${exports},--no-undefined,--gc-sections,-Bsymbolic,-z,nodelete)
set_target_properties(gpuproof_layer PROPERTIES
  OUTPUT_NAME gpuproof-layer
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${exports}
  SKIP_BUILD_RPATH ON)
gpuproof_unity(gpuproof_layer ${sources})
