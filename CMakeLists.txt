cmake_minimum_required(VERSION 3.25)
# LLVM's package files probe the system with the C compiler.
project(gpuproof VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A verifier that stops is better than one that proves the wrong thing, so assertions stay on.
set(CMAKE_CXX_FLAGS_RELEASE -O2)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug or Release" FORCE)
endif()

option(BUILD_TESTING "Build the tests" ON)
option(GPUPROOF_BUNDLE "Install copies of the libraries and of Clang's headers" ON)
option(GPUPROOF_SPIRV "Read SPIR-V, with the translator of Khronos" ON)
option(GPUPROOF_UNITY "Compile the sources in batches" ON)
option(GPUPROOF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
if(GPUPROOF_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()

foreach(folder support recording layer recorder ir analysis query host frontend smt prover interpreter
    verify report engine project fix lsp driver)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
