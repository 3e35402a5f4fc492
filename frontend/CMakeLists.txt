set(folder ${CMAKE_CURRENT_SOURCE_DIR}/headers)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/BuiltinHeaders.cpp)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/*)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedHeaders.cmake
  DEPENDS ${headers} EmbedHeaders.cmake
  COMMENT "Embedding the built-in headers"
  VERBATIM)

gpuproof_library(invocation
  SOURCES compile/Arguments.cpp compile/Invocation.cpp compile/SourceFiles.cpp ${embedded}
  USES gpuproof_ir gpuproof::clang
  PRECOMPILED clang)

# Parsing the CUDA headers would take longer than all the rest of a small kernel's verification.
set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/PrecompiledHeaders)
add_executable(gpuproof_precompile compile/Precompile.cpp)
target_link_libraries(gpuproof_precompile PRIVATE gpuproof_invocation)
add_custom_command(
  OUTPUT ${precompiled}.pch ${precompiled}.cpp
  COMMAND gpuproof_precompile ${precompiled}.pch ${precompiled}.cpp
  DEPENDS gpuproof_precompile
  COMMENT "Precompiling the CUDA headers"
  VERBATIM)
# Its bytes may happen to spell a trigraph, which C++20 leaves alone.
set_source_files_properties(${precompiled}.cpp PROPERTIES COMPILE_OPTIONS -Wno-trigraphs)

gpuproof_library(frontend
  SOURCES
    Frontend.cpp
    Language.cpp
    SourceScan.cpp
    builtins/Call.cpp
    builtins/Cooperation.cpp
    builtins/Floats.cpp
    builtins/Integers.cpp
    builtins/Intrinsics.cpp
    builtins/OpenCl.cpp
    builtins/OpenClAtomics.cpp
    builtins/OpenClGroups.cpp
    builtins/OpenClImages.cpp
    builtins/Primitives.cpp
    builtins/Ptx.cpp
    builtins/PtxArithmetic.cpp
    builtins/PtxCopies.cpp
    builtins/PtxIntrinsics.cpp
    builtins/PtxMemory.cpp
    builtins/PtxSyntax.cpp
    builtins/PtxTeams.cpp
    builtins/Teamwork.cpp
    builtins/Vectors.cpp
    compile/AssemblySyntax.cpp
    compile/Compile.cpp
    compile/Damage.cpp
    compile/DeclaredNames.cpp
    compile/Describe.cpp
    compile/DirectiveParser.cpp
    compile/Doubts.cpp
    compile/ErrorLog.cpp
    compile/Gaps.cpp
    compile/Generate.cpp
    compile/Identity.cpp
    compile/Injector.cpp
    compile/LaunchSites.cpp
    compile/Limits.cpp
    compile/MacroPragmas.cpp
    compile/MissedKernels.cpp
    compile/Omissions.cpp
    compile/Outline.cpp
    compile/Repairs.cpp
    compile/Salvage.cpp
    compile/Survey.cpp
    compile/Taint.cpp
    compile/TokenLog.cpp
    compile/ToolkitNames.cpp
    compile/Uses.cpp
    launch/Apply.cpp
    launch/Calls.cpp
    launch/Cases.cpp
    launch/Condense.cpp
    launch/Expressions.cpp
    launch/Joins.cpp
    launch/KernelUse.cpp
    launch/Lapses.cpp
    launch/Launches.cpp
    launch/Library.cpp
    launch/Memory.cpp
    launch/Objects.cpp
    launch/Plan.cpp
    launch/Prologue.cpp
    launch/Read.cpp
    launch/Skipping.cpp
    launch/Spelling.cpp
    launch/Statements.cpp
    launch/Survey.cpp
    launch/Terms.cpp
    lower/Arguments.cpp
    lower/Bounds.cpp
    lower/Context.cpp
    lower/Directives.cpp
    lower/External.cpp
    lower/Function.cpp
    lower/Lanes.cpp
    lower/LoopExtents.cpp
    lower/Lower.cpp
    lower/Memory.cpp
    lower/Operations.cpp
    lower/Prepare.cpp
    lower/Types.cpp
    passes/Builder.cpp
    passes/Compact.cpp
    passes/ExpandSubscripts.cpp
    passes/Fold.cpp
    passes/ImageBounds.cpp
    passes/Layout.cpp
    passes/Passes.cpp
    passes/Promote.cpp
    passes/Settle.cpp
    passes/SharedAddresses.cpp
    passes/Simplify.cpp
    ${precompiled}.cpp
  USES gpuproof_invocation
  PRECOMPILED clang)
