find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(topic baselines builds driver_launches extensions inputs instances ordinary_launches programs
    recorded_runs same_status unchecked_kernels writing)
  add_test(NAME workflow/${topic} COMMAND Python3::Interpreter -B -m unittest ${topic}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(workflow/${topic} PROPERTIES ENVIRONMENT GPUPROOF=$<TARGET_FILE:gpuproof>)
endforeach()
