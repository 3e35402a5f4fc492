# Read by CTest as it starts: makes tests from the files that gpuproof_add_tests() generated.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(_gpuproof_add_tests folder config prefix labels)
  list(PREPEND labels gpuproof)
  string(TOLOWER "${config}" config)
  set(names "")
  set(problem "no .cu or .cl source")
  foreach(extension cu cl)
    include("${folder}/${extension}-${config}.cmake" OPTIONAL RESULT_VARIABLE is_generated)
    if(NOT is_generated)
      set(problem "choose a configuration with -C")
      break()
    endif()
    list(REMOVE_ITEM includes "")
    list(REMOVE_ITEM definitions "")
    list(TRANSFORM includes PREPEND -I)
    list(TRANSFORM definitions PREPEND -D)
    # What is left out, such as `native` or `OFF`, leaves the target to gpuproof.
    list(FILTER architectures INCLUDE REGEX "^([0-9]|all)")
    list(TRANSFORM architectures REPLACE "^([0-9]+[a-z]?)(-real|-virtual)?$" "sm_\\1")
    list(JOIN architectures "," architectures)
    set(targets "")
    if(extension STREQUAL "cu" AND NOT architectures STREQUAL "")
      set(targets --arch "${architectures}")
    endif()

    foreach(source IN LISTS sources)
      string(TOLOWER "${source}" lower_case)
      if(NOT lower_case MATCHES "\\.${extension}$")
        continue()
      endif()
      # As in a build, a relative path that is not among the sources is that of a generated file.
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${source_folder}" NORMALIZE OUTPUT_VARIABLE path)
      if(NOT EXISTS "${path}")
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${binary_folder}" NORMALIZE OUTPUT_VARIABLE path)
      endif()
      cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${source_folder}" OUTPUT_VARIABLE name)
      string(PREPEND name "${prefix}")
      if(name IN_LIST names)
        continue()
      endif()
      list(APPEND names "${name}")
      # CTest runs tests side by side itself.
      add_test("${name}" "${program}" "${path}" --allow-empty --force-exclude -j 1
        ${includes} ${definitions} ${targets} ${options})
      set_tests_properties("${name}" PROPERTIES
        LABELS "${labels}" WORKING_DIRECTORY "${source_folder}")
    endforeach()
  endforeach()

  # Verifying nothing must not pass for success.
  if(names STREQUAL "")
    add_test("${prefix}(${problem})" false)
    set_tests_properties("${prefix}(${problem})" PROPERTIES LABELS "${labels}")
  endif()
endfunction()

cmake_policy(POP)
