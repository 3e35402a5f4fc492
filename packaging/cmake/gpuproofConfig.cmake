# find_package(gpuproof) gives the program as gpuproof::gpuproof, and gpuproof_add_tests().

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(gpuproof_FOUND FALSE)
  set(gpuproof_NOT_FOUND_MESSAGE "gpuproof needs CMake 3.20 or later")
  return()
endif()
cmake_policy(VERSION 3.20)

include("${CMAKE_CURRENT_LIST_DIR}/gpuproofTargets.cmake")

# gpuproof_add_tests(<target> [PREFIX <prefix>] [LABELS <label>...] [OPTIONS <option>...])
#
# Adds the test <prefix><source> for each .cu and .cl source of the target. What a target's sources
# and flags are is known only once generator expressions are evaluated, so they are written to
# files, and CTest makes the tests from those as it starts.
function(gpuproof_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PREFIX "LABELS;OPTIONS")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "gpuproof_add_tests: '${target}' is not a target")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    list(JOIN arg_UNPARSED_ARGUMENTS " " unknown)
    message(FATAL_ERROR "gpuproof_add_tests: unknown arguments: ${unknown}")
  endif()
  if(NOT DEFINED arg_PREFIX)
    set(arg_PREFIX "gpuproof/${target}/")
  endif()
  string(SHA1 id "${target} ${arg_PREFIX}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/gpuproof/${id}")

  get_target_property(source_folder ${target} SOURCE_DIR)
  get_target_property(binary_folder ${target} BINARY_DIR)
  get_target_property(type ${target} TYPE)
  set(sources "$<TARGET_PROPERTY:${target},SOURCES>")
  set(scope "")
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE_)
    list(APPEND sources "$<TARGET_PROPERTY:${target},INTERFACE_SOURCES>")
  endif()
  set(settings "
    set(program [==[$<TARGET_FILE:gpuproof::gpuproof>]==])
    set(options [==[${arg_OPTIONS}]==])
    set(source_folder [==[${source_folder}]==])
    set(binary_folder [==[${binary_folder}]==])
    set(sources [==[${sources}]==])
    set(architectures [==[$<TARGET_PROPERTY:${target},CUDA_ARCHITECTURES>]==])
    set(includes [==[$<TARGET_PROPERTY:${target},${scope}INCLUDE_DIRECTORIES>]==])
    set(definitions [==[$<TARGET_PROPERTY:${target},${scope}COMPILE_DEFINITIONS>]==])\n")

  # A source sees the flags of the first of its languages that the project has enabled.
  set(cu_languages CUDA CXX C)
  set(cl_languages CXX C)
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  foreach(extension cu cl)
    foreach(language IN LISTS ${extension}_languages enabled)
      if(language IN_LIST enabled)
        file(GENERATE OUTPUT "${folder}/${extension}-$<LOWER_CASE:$<CONFIG>>.cmake"
          CONTENT "${settings}" CONDITION "$<COMPILE_LANGUAGE:${language}>" TARGET ${target})
        break()
      endif()
    endforeach()
  endforeach()

  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(config "${CMAKE_BUILD_TYPE}")
  if(is_multi_config)
    set(config [[${CTEST_CONFIGURATION_TYPE}]])
  endif()
  file(WRITE "${folder}/tests.cmake" "
    include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gpuproofTests.cmake]==])
    _gpuproof_add_tests([==[${folder}]==] \"${config}\"
      [==[${arg_PREFIX}]==] [==[${arg_LABELS}]==])\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${folder}/tests.cmake")
endfunction()
