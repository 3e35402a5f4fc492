# Finds what gpuproof is built on, and offers Clang, LLVM and Z3 as imported targets.

find_package(LLVM 22.1 REQUIRED CONFIG)
# What is installed beside LLVM goes first, lest a system's headers meet an environment's library.
list(APPEND CMAKE_PREFIX_PATH ${LLVM_INSTALL_PREFIX})
find_package(Clang REQUIRED CONFIG)
find_package(CLI11 2.1 REQUIRED CONFIG)
find_package(cereal 1.3 REQUIRED CONFIG)
find_package(tomlplusplus 3.3 REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(gpuproof::llvm INTERFACE IMPORTED)
target_include_directories(gpuproof::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(gpuproof::llvm INTERFACE LLVM Threads::Threads)

add_library(gpuproof::clang INTERFACE IMPORTED)
target_include_directories(gpuproof::clang INTERFACE ${CLANG_INCLUDE_DIRS})
target_link_libraries(gpuproof::clang INTERFACE clang-cpp gpuproof::llvm ${CMAKE_DL_LIBS})
set(GPUPROOF_CLANG_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
# Programs find Clang's headers beside its library, so they must load it from this folder. RPATH,
# unlike RUNPATH, outranks LD_LIBRARY_PATH and also serves the libraries that they load in turn.
list(APPEND CMAKE_BUILD_RPATH ${LLVM_LIBRARY_DIR})
target_link_options(gpuproof::clang INTERFACE LINKER:--disable-new-dtags)

if(GPUPROOF_SPIRV)
  # conda-forge's package has neither headers nor a link without the version.
  find_library(GPUPROOF_SPIRV_LIBRARY libLLVMSPIRVLib.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}
    HINTS ${LLVM_INSTALL_PREFIX}/spirv/lib REQUIRED)
  add_library(gpuproof::spirv INTERFACE IMPORTED)
  target_link_libraries(gpuproof::spirv INTERFACE ${GPUPROOF_SPIRV_LIBRARY} gpuproof::llvm)
endif()

# Debian's Z3 and conda-forge's Boost headers come without package files.
find_path(GPUPROOF_Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(GPUPROOF_Z3_LIBRARY z3 REQUIRED)
add_library(gpuproof::z3 INTERFACE IMPORTED)
target_include_directories(gpuproof::z3 INTERFACE ${GPUPROOF_Z3_INCLUDE_DIR})
target_link_libraries(gpuproof::z3 INTERFACE ${GPUPROOF_Z3_LIBRARY})

find_path(GPUPROOF_BOOST_INCLUDE_DIR boost/pfr.hpp REQUIRED)
add_library(Boost::headers INTERFACE IMPORTED)
target_include_directories(Boost::headers INTERFACE ${GPUPROOF_BOOST_INCLUDE_DIR})

# Only Khronos's headers: the layer gets OpenCL's functions from the loader.
find_path(GPUPROOF_OPENCL_INCLUDE_DIR CL/cl_layer.h REQUIRED)
add_library(gpuproof::opencl INTERFACE IMPORTED)
target_include_directories(gpuproof::opencl INTERFACE ${GPUPROOF_OPENCL_INCLUDE_DIR})
target_compile_definitions(gpuproof::opencl INTERFACE
  CL_TARGET_OPENCL_VERSION=300 CL_ENABLE_BETA_EXTENSIONS)
