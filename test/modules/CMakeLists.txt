if(NOT GPUPROOF_SPIRV)
  return()
endif()

add_executable(write-spirv WriteSpirv.cpp)
target_link_libraries(write-spirv PRIVATE gpuproof_common gpuproof::spirv)
set_target_properties(write-spirv PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(SpirvTests SpirvTests.cpp)
target_link_libraries(SpirvTests PRIVATE gpuproof_test_support)
add_test(NAME modules/spirv COMMAND SpirvTests)

# Some kernel tests and their twins, compiled by Clang. The last is CUDA, and becomes LLVM IR.
set(twins async/swap_refill async/ring_missing_wait atomics/ticket_list barriers/scratch_fence
  fences/barrier_scope images/guard_by_size races/scan_carry races/vstore_row_tail
  warps/sub_group_barrier barriers/inner_trip_count)
list(TRANSFORM twins REPLACE ".+" "${PROJECT_SOURCE_DIR}/test/kernels/\\0.*.c[lu]")
file(GLOB kernels ${twins})
foreach(level 0 2)
  add_test(NAME modules/O${level}
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/benchmarks/modules.py -O${level} -j1
      --binary $<TARGET_FILE:gpuproof> --clang ${LLVM_TOOLS_BINARY_DIR}/clang --at-least 100 ${kernels})
endforeach()
