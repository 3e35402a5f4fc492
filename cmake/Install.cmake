# What `cmake --install` puts under a prefix, and the archive that `cpack` makes of it.

include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/gpuproof)
set(doc_folder share/doc/gpuproof)
# Private, so that no other program finds these libraries. It ends in `lib` because they look for
# each other in $ORIGIN/../lib.
set(bundle_folder lib/gpuproof/lib)
set(bundle_rpath $ORIGIN/../${bundle_folder})

# For an RPATH that it changes itself, CMake leaves room with empty entries, and those would make
# the program in the build folder load libraries from the current one.
set_target_properties(gpuproof PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH_USE_LINK_PATH ON
  INSTALL_RPATH "$<$<BOOL:${GPUPROOF_BUNDLE}>:${bundle_rpath}>;${LLVM_LIBRARY_DIR}")

install(TARGETS gpuproof EXPORT gpuproof RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(TARGETS gpuproof_layer LIBRARY DESTINATION lib/gpuproof)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder})

write_basic_package_version_file(gpuproofConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT gpuproof NAMESPACE gpuproof:: FILE gpuproofTargets.cmake
  DESTINATION ${package_folder})
install(DIRECTORY packaging/cmake/ DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/gpuproofConfigVersion.cmake DESTINATION ${package_folder})

if(GPUPROOF_BUNDLE)
  if(POLICY CMP0207)
    install(CODE "cmake_policy(SET CMP0207 NEW)")
  endif()
  # The C library must be the one that goes with the system's loader.
  install(RUNTIME_DEPENDENCY_SET libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|resolv|rt|util)\\.so"
    LIBRARY DESTINATION ${bundle_folder})
  install(DIRECTORY ${GPUPROOF_CLANG_RESOURCE_DIR}/include/
    DESTINATION ${bundle_folder}/clang/${LLVM_VERSION_MAJOR}/include)

  # A file of each package whose headers we carry or compile in. Boost asks no notice of binaries.
  set(header_packages ${GPUPROOF_CLANG_RESOURCE_DIR}/include/stddef.h
    ${CLI11_CONFIG} ${cereal_CONFIG} ${tomlplusplus_CONFIG}
    ${GPUPROOF_OPENCL_INCLUDE_DIR}/CL/cl.h)
  # Without it, a kernel that needs more than the built-in headers is `unknown`.
  find_path(GPUPROOF_CCCL_DIR cub/cub.cuh PATHS ${LLVM_LIBRARY_DIR}/../include NO_DEFAULT_PATH)
  if(GPUPROOF_CCCL_DIR)
    foreach(library cub cuda nv thrust)
      install(DIRECTORY ${GPUPROOF_CCCL_DIR}/${library} DESTINATION ${bundle_folder}/cccl)
    endforeach()
    list(APPEND header_packages ${GPUPROOF_CCCL_DIR}/cub/cub.cuh)
  endif()
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  string(CONFIGURE [[
    set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
    set(header_packages "@header_packages@")
    file(RPATH_SET FILE "${prefix}/bin/gpuproof" NEW_RPATH "@bundle_rpath@")
    file(RPATH_REMOVE FILE "${prefix}/lib/gpuproof/$<TARGET_FILE_NAME:gpuproof_layer>")
    execute_process(COMMAND_ERROR_IS_FATAL ANY
      COMMAND "@Python3_EXECUTABLE@" "@PROJECT_SOURCE_DIR@/packaging/licences.py"
        --program "$<TARGET_FILE:gpuproof>" --bundle "${prefix}/@bundle_folder@"
        --output "${prefix}/@doc_folder@/licences" ${header_packages})
  ]] finish_bundle @ONLY)
  install(CODE "${finish_bundle}")
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CHECKSUM SHA256)
include(CPack)
