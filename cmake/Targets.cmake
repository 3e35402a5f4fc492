# What all of our targets share.

add_library(gpuproof_common INTERFACE)
target_include_directories(gpuproof_common INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(gpuproof_common INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# Clang warns about the insides of std::stable_sort in Debian 12's libstdc++.
target_compile_options(gpuproof_common INTERFACE
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# A time stamp in a precompiled header would make ccache miss all that uses it.
target_compile_options(gpuproof_common INTERFACE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_compile_definitions(gpuproof_common INTERFACE GPUPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpuproof_common INTERFACE gpuproof::llvm)

# gpuproof_precompiled(<name> HEADERS <header>... [USES <target>...]) precompiles others' headers,
# which take longer to parse than most of our files take to compile. Ours stay out, so that an edit
# rebuilds only what includes it.
function(gpuproof_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;USES")
  set(source ${PROJECT_BINARY_DIR}/Empty.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(gpuproof_pch_${name} OBJECT ${source})
  target_link_libraries(gpuproof_pch_${name} PRIVATE gpuproof_common ${arg_USES})
  target_precompile_headers(gpuproof_pch_${name} PRIVATE ${arg_HEADERS})
endfunction()

set(GPUPROOF_COMMON_HEADERS
  algorithm array bit chrono cmath deque filesystem functional map memory numeric optional ranges
  set span string variant vector
  llvm/ADT/ArrayRef.h llvm/ADT/DenseMap.h llvm/ADT/DenseSet.h llvm/ADT/MapVector.h
  llvm/ADT/STLExtras.h llvm/ADT/SetVector.h llvm/ADT/SmallVector.h llvm/ADT/StringExtras.h
  llvm/ADT/StringMap.h llvm/Support/Error.h llvm/Support/FormatVariadic.h llvm/Support/MathExtras.h
  llvm/Support/raw_ostream.h)
list(TRANSFORM GPUPROOF_COMMON_HEADERS REPLACE ".+" "<\\0>")
gpuproof_precompiled(common HEADERS ${GPUPROOF_COMMON_HEADERS})
gpuproof_precompiled(clang
  HEADERS ${GPUPROOF_COMMON_HEADERS}
    <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
    <clang/AST/StmtCXX.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>
    <clang/Sema/Sema.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h>
    <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/Operator.h>
  USES gpuproof::clang)

# gpuproof_unity(<target> <source>...) compiles the sources of each folder in batches, which share
# the cost of headers and templates. So private names must differ among the files of a folder.
function(gpuproof_unity target)
  set(batch_size 8)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GPUPROOF_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    math(EXPR batch "0${seen_${folder}} / ${batch_size}")
    math(EXPR seen_${folder} "0${seen_${folder}} + 1")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}${batch})
  endforeach()
endfunction()

# gpuproof_library(<name> [USES <target>...] [PRECOMPILED <name>] [EXCEPT <regex>]) makes
# gpuproof_<name> of the sources under the current folder.
function(gpuproof_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRECOMPILED;EXCEPT" "USES")
  if(NOT arg_PRECOMPILED)
    set(arg_PRECOMPILED common)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  add_library(gpuproof_${name} STATIC ${sources})
  target_link_libraries(gpuproof_${name} PUBLIC gpuproof_common ${arg_USES})
  target_precompile_headers(gpuproof_${name} REUSE_FROM gpuproof_pch_${arg_PRECOMPILED})
  gpuproof_unity(gpuproof_${name} ${sources})
  set_property(GLOBAL APPEND PROPERTY GPUPROOF_LIBRARIES gpuproof_${name})
endfunction()
