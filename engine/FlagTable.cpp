#include "engine/FlagTable.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::engine {
namespace {

using enum Flag::Meaning;
using enum Flag::Form;

constexpr llvm::StringRef PerThreadStream = "CUDA_API_PER_THREAD_DEFAULT_STREAM";

/// The first that fits counts.
constexpr auto Flags = std::to_array<Flag>({
    {"-D", Macro, JoinedOrSeparate, "-D"},
    {"/D", Macro, JoinedOrSeparate, "-D"},
    {"--define-macro", Macro, Separate, "-D"},
    {"-U", Macro, JoinedOrSeparate, "-U"},
    {"/U", Macro, JoinedOrSeparate, "-U"},
    {"--undefine-macro", Macro, Separate, "-U"},

    {"-I-", Refused, Switch},
    {"-I", Folder, JoinedOrSeparate, "-I"},
    {"/I", Folder, JoinedOrSeparate, "-I"},
    {"--include-path", Folder, Separate, "-I"},
    {"--include-directory", Folder, Separate, "-I"},
    {"-isystem", Folder, JoinedOrSeparate, "-isystem"},
    {"-cxx-isystem", Folder, JoinedOrSeparate, "-isystem"},
    {"--system-include", Folder, Separate, "-isystem"},
    {"-imsvc", Folder, JoinedOrSeparate, "-isystem"},
    {"-external:I", Folder, JoinedOrSeparate, "-isystem"},
    {"/external:I", Folder, JoinedOrSeparate, "-isystem"},
    {"-iquote", Folder, JoinedOrSeparate, "-iquote"},
    {"-idirafter", Folder, JoinedOrSeparate, "-idirafter"},
    {"--include-directory-after", Folder, Separate, "-idirafter"},

    {"-include-pch", Ignored, Separate},
    {"-include", Header, JoinedOrSeparate, "-include"},
    {"--include", Header, Separate, "-include"},
    {"--pre-include", Header, Separate, "-include"},
    {"-FI", Header, JoinedOrSeparate, "-include"},
    {"/FI", Header, JoinedOrSeparate, "-include"},
    {"-imacros", Header, JoinedOrSeparate, "-imacros"},
    {"--imacros", Header, Separate, "-imacros"},

    {"-funsigned-char", Dialect, Switch, "-D__CHAR_UNSIGNED__"},
    {"-fno-signed-char", Dialect, Switch, "-D__CHAR_UNSIGNED__"},
    {"-fsigned-char", Dialect, Switch, "-U__CHAR_UNSIGNED__"},
    {"-fno-unsigned-char", Dialect, Switch, "-U__CHAR_UNSIGNED__"},
    {"-fshort-enums", Dialect, Switch},
    {"-fno-short-enums", Dialect, Switch},
    {"-fshort-wchar", Dialect, Switch},
    {"-fno-short-wchar", Dialect, Switch},
    {"-fpack-struct", Dialect, Joined},
    {"-fno-pack-struct", Dialect, Switch},
    {"-mms-bitfields", Dialect, Switch},
    {"-mno-ms-bitfields", Dialect, Switch},
    {"-fchar8_t", Dialect, Switch},
    {"-fno-char8_t", Dialect, Switch},
    {"-fwrapv", Dialect, Switch},
    {"-fno-wrapv", Dialect, Switch},
    {"-fno-strict-overflow", Dialect, Switch},
    {"-fstrict-overflow", Dialect, Switch},
    {"-fms-extensions", Dialect, Switch},
    {"-fno-ms-extensions", Dialect, Switch},
    {"-trigraphs", Dialect, Switch},
    {"-ftrigraphs", Dialect, Switch},

    {"-dc", Feature, Switch, "__CUDACC_RDC__"},
    {"--device-c", Feature, Switch, "__CUDACC_RDC__"},
    {"-dw", NoFeature, Switch, "__CUDACC_RDC__"},
    {"--device-w", NoFeature, Switch, "__CUDACC_RDC__"},
    {"-rdc", Feature, Separate, "__CUDACC_RDC__"},
    {"--relocatable-device-code", Feature, Separate, "__CUDACC_RDC__"},
    {"-ewp", Feature, Switch, "__CUDACC_EWP__"},
    {"--extensible-whole-program", Feature, Switch, "__CUDACC_EWP__"},
    {"-G", Feature, Switch, "__CUDACC_DEBUG__"},
    {"--device-debug", Feature, Switch, "__CUDACC_DEBUG__"},
    {"-extended-lambda", Feature, Switch, "__CUDACC_EXTENDED_LAMBDA__"},
    {"--extended-lambda", Feature, Switch, "__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-extended-lambda", Feature, Switch, "__CUDACC_EXTENDED_LAMBDA__"},
    {"--expt-extended-lambda", Feature, Switch, "__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr", Feature, Switch, "__CUDACC_RELAXED_CONSTEXPR__"},
    {"--expt-relaxed-constexpr", Feature, Switch, "__CUDACC_RELAXED_CONSTEXPR__"},
    {"-default-stream", Feature, Separate, PerThreadStream},
    {"--default-stream", Feature, Separate, PerThreadStream},
    {"-fgpu-default-stream", Feature, Separate, PerThreadStream},
    {"-fgpu-rdc", Feature, Switch, "__CLANG_RDC__"},
    {"-fcuda-rdc", Feature, Switch, "__CLANG_RDC__"},
    {"-fno-gpu-rdc", NoFeature, Switch, "__CLANG_RDC__"},
    {"-ffast-math", Feature, Switch, "__FAST_MATH__"},
    {"-fno-fast-math", NoFeature, Switch, "__FAST_MATH__"},
    {"-fopenmp", Feature, Switch, "_OPENMP=201511"},
    {"-fno-openmp", NoFeature, Switch, "_OPENMP=201511"},

    {"-Ofc", Ignored, Separate},
    {"-O", Optimization, Joined},
    {"--optimize", Optimization, Separate},
    {"-dopt", DeviceOptimization, Separate},
    {"--dopt", DeviceOptimization, Separate},
    {"-std:", Standard, Joined},
    {"/std:", Standard, Joined},
    {"-std", Standard, Separate},
    {"--std", Standard, Separate},
    {"-x", Language, JoinedOrSeparate},
    {"--x", Language, Separate},
    {"--language", Language, Separate},

    {"-arch", Architecture, Separate},
    {"--gpu-architecture", Architecture, Separate},
    {"-code", Code, Separate},
    {"--gpu-code", Code, Separate},
    {"-gencode", GenerateCode, Separate},
    {"--generate-code", GenerateCode, Separate},
    {"--cuda-gpu-arch", Offload, Separate},
    {"--offload-arch", Offload, Separate},
    {"--no-cuda-gpu-arch", NoOffload, Separate},
    {"--no-offload-arch", NoOffload, Separate},

    {"-Xcompiler", ForHost, Separate},
    {"--compiler-options", ForHost, Separate},
    {"-Wp,", ForPreprocessor, Joined},
    {"-Xpreprocessor", ForPreprocessor, Separate},
    {"-Xclang", ForFrontEnd, Separate},
    {"-Xarch_device", ForDevice, Separate},
    {"/clang:", ForDevice, Joined},
    {"-optf", File, Separate},
    {"--options-file", File, Separate},
    {"@", File, Joined},

    {"-o", Ignored, Separate},
    {"--output-file", Ignored, Separate},
    {"-MF", Ignored, Separate},
    {"-MT", Ignored, Separate},
    {"-ccbin", Ignored, Separate},
    {"-mllvm", Ignored, Separate},
    {"-Xarch_host", Ignored, Separate},
    {"-Xarchive", Ignored, Separate},
    {"-Xassembler", Ignored, Separate},
    {"-Xptxas", Ignored, Separate},
    {"--ptxas-options", Ignored, Separate},
    {"-Xcuda-ptxas", Ignored, Separate},
    {"-Xlinker", Ignored, Separate},
    {"--linker-options", Ignored, Separate},
    {"-Xnvlink", Ignored, Separate},
    {"--nvlink-options", Ignored, Separate},
    {"-Xcudafe", Ignored, Separate},
    {"-Xfatbin", Ignored, Separate},

    {"-m32", Refused, Switch},
    {"-undef", Refused, Switch},
    {"-iwithprefix", Refused, Joined},
    {"-iwithsysroot", Refused, Joined},
    {"-ivfsoverlay", Refused, Joined},
    {"-vfsoverlay", Refused, Joined},
    {"--config", Refused, Separate},
    {"-Xarch_", Refused, Joined},
    {"-gpu", Refused, Separate},
});

} // namespace

const Flag *findFlag(llvm::StringRef word) {
  const auto *found = llvm::find_if(Flags, [&](const Flag &flag) {
    llvm::StringRef rest = word;
    if (!rest.consume_front(flag.name))
      return false;
    return rest.empty() || (flag.form == Separate ? rest.starts_with('=') : flag.form != Switch);
  });
  return found == Flags.end() ? nullptr : found;
}

} // namespace gpuproof::engine
