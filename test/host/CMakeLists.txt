# The campaign compiles programs with these flags, whatever those of this build are, so the header
# and the runtime that the programs share are made with them too. The traps and assertions show
# most undefined behaviour, should the generator or the shrinking bring any.
set(flags -std=c++20 -O0 -ftrapv -D_GLIBCXX_ASSERTIONS
  -Wno-everything -Werror=return-type -Werror=uninitialized -Werror=c++11-narrowing)
set(header ${CMAKE_CURRENT_BINARY_DIR}/Cuda.pch)
set(runtime ${CMAKE_CURRENT_BINARY_DIR}/Runtime.o)
add_custom_command(OUTPUT ${header} DEPENDS runtime/Cuda.h
  COMMAND ${CMAKE_CXX_COMPILER} ${flags} -fpch-instantiate-templates -c -x c++-header
    ${CMAKE_CURRENT_SOURCE_DIR}/runtime/Cuda.h -o ${header})
add_custom_command(OUTPUT ${runtime} DEPENDS runtime/Runtime.cpp runtime/Cuda.h runtime/Log.h
  COMMAND ${CMAKE_CXX_COMPILER} ${flags} -O1 -I${PROJECT_SOURCE_DIR}
    "-idirafter$<JOIN:$<TARGET_PROPERTY:cereal::cereal,INTERFACE_INCLUDE_DIRECTORIES>,;-idirafter>"
    -c ${CMAKE_CURRENT_SOURCE_DIR}/runtime/Runtime.cpp -o ${runtime}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(gpuproof_logging_runtime DEPENDS ${header} ${runtime})

add_library(gpuproof_host_judge STATIC
  judge/Conditions.cpp judge/Judge.cpp judge/Search.cpp judge/Snapshot.cpp)
target_link_libraries(gpuproof_host_judge PUBLIC gpuproof_query gpuproof::z3)
target_precompile_headers(gpuproof_host_judge REUSE_FROM gpuproof_pch_common)

file(GLOB generator CONFIGURE_DEPENDS generate/*.cpp)
add_executable(gpuproof_host_campaign
  Campaign.cpp Main.cpp Native.cpp Shrink.cpp Tally.cpp Trial.cpp ${generator})
target_link_libraries(gpuproof_host_campaign PRIVATE gpuproof_host_judge gpuproof_engine)
target_precompile_headers(gpuproof_host_campaign REUSE_FROM gpuproof_pch_common)
add_dependencies(gpuproof_host_campaign gpuproof_logging_runtime)
list(JOIN flags " " flags)
set(definitions NATIVE_COMPILER="${CMAKE_CXX_COMPILER}" NATIVE_FLAGS="${flags}"
  NATIVE_HEADER="${header}" NATIVE_RUNTIME="${runtime}")
set_source_files_properties(Native.cpp PROPERTIES COMPILE_DEFINITIONS "${definitions}")
set_target_properties(gpuproof_host_campaign PROPERTIES
  OUTPUT_NAME gpuproof-host-campaign RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(HostJudgeTests JudgeTest.cpp)
target_link_libraries(HostJudgeTests PRIVATE gpuproof_host_judge gpuproof_test_support)
add_test(NAME host/judge COMMAND HostJudgeTests)

add_test(NAME host/generated COMMAND gpuproof_host_campaign --jobs=1 --count=100 --floor=90 --shrink=false)
