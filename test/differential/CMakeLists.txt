add_library(gpuproof_generator STATIC
  generate/AtomicPhases.cpp generate/Computation.cpp generate/CopyPhases.cpp generate/Evaluator.cpp
  generate/Expr.cpp generate/Generator.cpp generate/Idioms.cpp generate/IndexingPhases.cpp
  generate/Printer.cpp generate/ProbePhases.cpp generate/Program.cpp generate/SharingPhases.cpp
  generate/Shrink.cpp generate/SkeletonPhases.cpp generate/Slips.cpp generate/SteeringPhases.cpp
  generate/DefinednessPhases.cpp generate/GroupPhases.cpp generate/HandOverPhases.cpp
  generate/CallerPhases.cpp generate/Primitives.cpp
  generate/Teamwork.cpp generate/TransferPhases.cpp generate/WarpPhases.cpp generate/Writer.cpp)
target_link_libraries(gpuproof_generator PUBLIC gpuproof_common)
# Building trees inlines to much code that seldom runs.
target_compile_options(gpuproof_generator PRIVATE -Og)
target_precompile_headers(gpuproof_generator PRIVATE ${GPUPROOF_COMMON_HEADERS})

add_executable(gpuproof_differential
  Bench.cpp Campaign.cpp Main.cpp Mutants.cpp Tally.cpp
  judge/Judge.cpp judge/Oclgrind.cpp judge/Runs.cpp judge/Scenarios.cpp judge/Witness.cpp)
target_link_libraries(gpuproof_differential PRIVATE gpuproof_generator gpuproof_driver)
target_precompile_headers(gpuproof_differential REUSE_FROM gpuproof_pch_common)
set_target_properties(gpuproof_differential PROPERTIES
  OUTPUT_NAME gpuproof-differential RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

function(add_campaign name)
  add_test(NAME differential/${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND gpuproof_differential --jobs=1 ${ARGN})
endfunction()

# The limit is generous, so that a slow build decides as much as a fast one.
add_campaign(generated --count=500 --timeout=5)
add_campaign(cooperative --count=100 --timeout=5 --floor=70 --cooperative)
add_campaign(mutants --count=100 --timeout=5 examples test/kernels/async test/kernels/atomics)
add_campaign(oclgrind --seed=1001 --count=60 --timeout=5 --floor=0 --oclgrind)
set_tests_properties(differential/oclgrind PROPERTIES SKIP_REGULAR_EXPRESSION "is not on the PATH")

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME differential/faults-fit
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/plant_faults.py --check)
