find_package(Catch2 REQUIRED CONFIG)
# The tests read reports with another library than the one that writes them.
find_package(nlohmann_json 3.11 REQUIRED CONFIG)
get_property(libraries GLOBAL PROPERTY GPUPROOF_LIBRARIES)

add_library(gpuproof_test_support STATIC Main.cpp Support.cpp)
target_link_libraries(gpuproof_test_support
  PUBLIC gpuproof_common Catch2::Catch2 nlohmann_json::nlohmann_json ${libraries})

file(GLOB sources CONFIGURE_DEPENDS unit/*Test.cpp)
add_executable(UnitTests ${sources} unit/HostCode.cpp)
target_link_libraries(UnitTests PRIVATE gpuproof_test_support)
# Assertions expand to much code that runs once.
target_compile_options(UnitTests PRIVATE -O1)
target_precompile_headers(UnitTests PRIVATE ${GPUPROOF_COMMON_HEADERS} <nlohmann/json.hpp> unit/Catch.h)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME unit/${name} COMMAND UnitTests --filenames-as-tags "[#${name}]~[.]"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# This program has a test case for each kernel file and each page, named by its path.
add_executable(FileTests KernelTests.cpp PageTests.cpp)
target_link_libraries(FileTests PRIVATE gpuproof_test_support)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kernels/*.c[lu]
  kernels/*.ll)
if(NOT GPUPROOF_SPIRV)
  list(FILTER kernels EXCLUDE REGEX /spirv_builtins/)
endif()
foreach(kernel IN LISTS kernels)
  add_test(NAME ${kernel} COMMAND FileTests test/${kernel} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../docs/*.md)
foreach(page README.md ${pages})
  cmake_path(GET page FILENAME name)
  add_test(NAME docs/${name} COMMAND FileTests ${page} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(docs/${name} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR})
endforeach()

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME layers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layers.py)
add_test(NAME docs/links COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/links.py)

add_subdirectory(clients)
add_subdirectory(differential)
add_subdirectory(formats)
add_subdirectory(host)
add_subdirectory(install)
add_subdirectory(modules)
add_subdirectory(record)
add_subdirectory(toolkit)
add_subdirectory(workflow)

# The program finds its libraries and headers from any folder, with an empty environment.
foreach(example smooth_fixed.cl reduce.cu)
  add_test(NAME program/${example} WORKING_DIRECTORY /
    COMMAND env -i $<TARGET_FILE:gpuproof> --no-cache ${PROJECT_SOURCE_DIR}/examples/${example})
endforeach()
