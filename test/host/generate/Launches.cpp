#include "test/host/generate/Launches.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::host_campaign {
namespace {

using Kind = Kernel::Parameter::Kind;

Kernel::Parameter drawParameter(Writer &w) {
  const Kind kind = w.random.pick({Kind::Input, Kind::Input, Kind::Input, Kind::Output, Kind::Bytes,
                                   Kind::Scalar, Kind::Scalar, Kind::Scalar});
  if (kind == Kind::Scalar)
    return {kind, Types[w.random.below(w.random.chance(50) ? 1 : Types.size())].name};
  return bufferParameter(kind);
}

/// Adds to `sum`, which steers the kernel's stores.
std::string useOf(Writer &w, const Kernel::Parameter &parameter, const std::string &name) {
  switch (parameter.kind) {
  case Kind::Output:
    return "";
  case Kind::Input:
  case Kind::Bytes:
    return w.format("sum += $0[$1];", {name, w.random.pick({"0", "0", "1", "i", "sum % 4"})});
  case Kind::Nullable:
    return w.format("if ($0) sum += $0[i];", {name});
  case Kind::Count:
    return w.format("if (i >= $0) return;", {name});
  case Kind::Scalar:
    return w.format("sum += (unsigned)$0;", {name});
  case Kind::Structure:
    return w.format("sum += $0.tag + $0.cells[i] + $0.size + $0.steps[1];", {name});
  }
  llvm_unreachable("every kind is handled");
}

/// The buffer, or a pointer a little way into it.
std::string partOf(Writer &w, const Buffer &buffer) {
  return w.random.chance(10) ? w.format("($0 + $1)", {buffer, w.within({0, 4}, 0)}) : buffer.text;
}

std::string drawArgument(Writer &w, const Kernel::Parameter &parameter, const Integer &count) {
  switch (parameter.kind) {
  case Kind::Output:
  case Kind::Input:
    return partOf(w, w.buffer());
  case Kind::Bytes:
    return "(const char *)" + partOf(w, w.buffer());
  case Kind::Nullable:
    return w.format(w.random.pick({"nullptr", "$0", "$1 ? $0 : nullptr"}),
                    {w.buffer(), w.condition()});
  case Kind::Count:
    return count.text;
  case Kind::Scalar:
    return w.anyInteger().text;
  case Kind::Structure:
    return w.format("$0{(char)$1, $2, (size_t)$3, {$4, $5}}",
                    {parameter.type, w.within({0, 100}), w.buffer(), count, w.integer({0, 99}),
                     w.integer({0, 99})});
  }
  llvm_unreachable("every kind is handled");
}

/// All that a launch spells out.
struct LaunchText {
  Kernel kernel;
  std::string grid;
  std::string block;
  std::string sharedBytes;
  std::vector<std::string> arguments;
};

Kernel drawKernel(Writer &w) {
  std::vector<Kernel> visible = w.kernels;
  llvm::erase_if(visible, [&](const Kernel &each) { return each.file != w.scope.file; });
  return visible.empty() || w.random.chance(55) ? defineKernel(w) : w.random.pick(visible);
}

LaunchText drawLaunch(Writer &w, const LaunchWishes &wishes) {
  LaunchText text{wishes.kernel ? *wishes.kernel : drawKernel(w), wishes.grid, wishes.block, "0",
                  wishes.arguments};
  const Buffer output = needBuffer(w);
  const Integer count = output.count && w.random.chance(75) ? *output.count : w.within(Count);
  const Integer threads =
      w.random.chance(50) ? literal(32 << w.random.below(4)) : w.within(Threads);
  if (text.block.empty())
    text.block = w.random.chance(85)
                     ? threads.text
                     : w.format("dim3($0, $1, $2)",
                                {w.within({1, 32}), w.within({1, 16}), w.random.between(1, 2)});
  if (text.grid.empty())
    text.grid = w.format(w.random.pick({"($0 + $1 - 1) / $1", "($0 + $1 - 1) / $1", "$0 / $1 + 1",
                                        "$2", "$3", "dim3($2, $3)"}),
                         {count, threads, w.within({1, 3000}), w.constant({1, 64})});
  if (text.kernel.hasSharedMemory)
    text.sharedBytes = w.format("$0 * sizeof(int)", {w.within({4, 512})});
  if (text.arguments.empty())
    text.arguments.push_back(partOf(w, output));
  for (const Kernel::Parameter &parameter :
       llvm::drop_begin(text.kernel.parameters, text.arguments.size()))
    text.arguments.push_back(drawArgument(w, parameter, count));
  return text;
}

void configureLaunch(Writer &w, const LaunchText &text) {
  w.write(R"(cudaLaunchConfig_t config@ = {};
             config@.gridDim = $0;
             config@.blockDim = $1;
             config@.dynamicSmemBytes = $2;)",
          {text.grid, text.block, text.sharedBytes});
  if (w.random.chance(40))
    w.write(R"(cudaLaunchAttribute cluster@;
               cluster@.id = cudaLaunchAttributeClusterDimension;
               cluster@.val.clusterDim.x = $0;
               cluster@.val.clusterDim.y = cluster@.val.clusterDim.z = 1;
               config@.gridDim.x *= cluster@.val.clusterDim.x;
               config@.attrs = &cluster@;
               config@.numAttrs = 1;)",
            {w.random.pick({1, 2, 4})});
}

} // namespace

Kernel::Parameter bufferParameter(Kind kind) {
  return {kind, kind == Kind::Output  ? "int *"
                : kind == Kind::Bytes ? "const char *"
                                      : "const int *"};
}

Kernel defineKernel(Writer &w) {
  std::vector<Kernel::Parameter> parameters{bufferParameter(Kind::Output)};
  if (w.random.chance(80))
    parameters.push_back({Kind::Count, w.random.pick({Int, Int, Unsigned, Size}).name});
  for (int left = w.random.between(0, 2); left > 0; --left)
    parameters.push_back(drawParameter(w));
  return defineKernel(w, std::move(parameters));
}

Kernel defineKernel(Writer &w, std::vector<Kernel::Parameter> parameters) {
  Kernel kernel{{}, std::move(parameters), w.random.chance(8), w.scope.file};
  // The letter at the end keeps one name from being the start of another.
  w.withNewNames([&] { kernel.name = w.format("k@x"); });
  std::vector<std::string> declarations;
  std::vector<std::string> reads;
  std::vector<std::string> writes;
  for (const auto [index, parameter] : llvm::enumerate(kernel.parameters)) {
    const std::string name(1, static_cast<char>('a' + index));
    declarations.push_back(parameter.type + (parameter.type.ends_with('*') ? "" : " ") + name);
    reads.push_back(useOf(w, parameter, name));
    if (parameter.kind == Kind::Output)
      writes.push_back(w.format("$0[i] = sum % 50;", {name}));
  }
  for (const Scope::Cell &cell : w.scope.cells) {
    reads.push_back("sum += " + cell.text + ";");
    if (cell.isWritable && w.random.chance(30))
      writes.push_back("if (i == 0) " + cell.text + " = sum % 50;");
  }
  if (kernel.hasSharedMemory)
    writes.emplace_back("extern __shared__ int tile[];\ntile[i] = sum;");

  const std::string head =
      "__global__ void " + kernel.name + "(" + llvm::join(declarations, ", ") + ")";
  const bool isElsewhere =
      w.scope.file != File::Kernels && w.scope.cells.empty() &&
      w.program.files.contains(File::Kernels) && w.random.chance(40) &&
      !llvm::is_contained(llvm::map_range(kernel.parameters, std::mem_fn(&Kernel::Parameter::kind)),
                          Kind::Structure);
  if (isElsewhere)
    w.define("$0;", {head});
  w.defineIn(isElsewhere ? File::Kernels : w.scope.file,
             R"($0 {
                  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, sum = i;
                  if (i >= 4) return;
                  $1
                  if (sum == 77) return;
                  $2
                })",
             {head, llvm::join(reads, "\n"), llvm::join(writes, "\n")});
  w.program.kernels.push_back(kernel.name);
  return w.kernels.emplace_back(std::move(kernel));
}

void launch(Writer &w, const LaunchWishes &wishes) {
  if (!isCuda(w.scope.file))
    return callHelper(w, File::Kernels, 1, [&] { launch(w); });
  const LaunchText text = drawLaunch(w, wishes);
  w.write("$0<<<$1, $2$3>>>($4);",
          {wishes.callee.empty() ? text.kernel.name : wishes.callee, text.grid, text.block,
           text.kernel.hasSharedMemory ? ", " + text.sharedBytes : "",
           llvm::join(text.arguments, ", ")});
}

void launchByCall(Writer &w) {
  const LaunchText text = drawLaunch(w, {});
  if (w.random.chance(25)) {
    configureLaunch(w, text);
    return w.write("cudaLaunchKernelEx(&config@, $0, $1);",
                   {text.kernel.name, llvm::join(text.arguments, ", ")});
  }
  std::vector<std::string> addresses;
  for (const auto [index, parameter, argument] :
       llvm::enumerate(text.kernel.parameters, text.arguments)) {
    const std::string name = w.format("argument@_$0", {static_cast<int>(index)});
    w.write("$0 $1 = $2;", {parameter.type, name, argument});
    addresses.push_back("&" + name);
  }
  w.write("void *arguments@[] = {$0};", {llvm::join(addresses, ", ")});
  if (w.random.chance(30)) {
    configureLaunch(w, text);
    return w.write("cudaLaunchKernelExC(&config@, (void *)$0, arguments@);", {text.kernel.name});
  }
  w.write("$0((void *)$1, $2, $3, arguments@, $4, 0);",
          {w.random.pick({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}), text.kernel.name,
           text.grid, text.block, text.sharedBytes});
}

void allocate(Writer &w, const std::string &pointer, const Piece &count) {
  w.write(w.random.pick({"cudaMalloc(&$0, $1 * sizeof(int));",
                         "cudaMalloc((void **)&$0, sizeof(int) * $1);", "cudaMalloc(&$0, $1 * 4);",
                         "if (cudaMalloc(&$0, $1 * sizeof(int)) != cudaSuccess) $2"}),
          {w.format(pointer), count, w.scope.leave});
}

void declareBuffer(Writer &w) {
  w.withNewNames([&] {
    const Type type = w.random.pick({Int, Int, Int, Unsigned, Size, Long});
    w.write("$0 n@ = $1;\nint *p@ = nullptr;", {type.name, w.within(Count)});
    const Integer count = w.addValue("n@", Count, type);
    allocate(w, "p@", count);
    w.addBuffer("p@", Buffer::Kind::Assignable, count);
  });
}

Buffer needBuffer(Writer &w, Buffer::Kind least) {
  if (!w.hasBuffer(least))
    declareBuffer(w);
  return w.buffer(least);
}

void addHelperParameters(Writer &w) {
  w.addValue("threads@", Threads);
  w.addBuffer("data@", Buffer::Kind::Borrowed, w.addValue("count@", Count));
}

std::string helperArguments(Writer &w) {
  const Buffer buffer = needBuffer(w);
  return w.format("$0, $1, $2",
                  {buffer, buffer.count ? *buffer.count : w.within(Count), w.within(Threads)});
}

void callHelper(Writer &w, File file, int calls, Writer::Fill fill) {
  w.withNewNames([&] {
    const std::string head = w.format("void helper@($0)", {w.format(HelperParameters)});
    const bool isElsewhere = file != w.scope.file;
    if (isElsewhere)
      w.define("$0;", {head});
    w.outline(file, calls, [&] {
      w.write("$0$1 {", {!isElsewhere && w.random.chance(50) ? "static " : "", head});
      addHelperParameters(w);
      fill();
      w.write("}");
    });
    for (int call = 0; call < calls; ++call)
      w.write("helper@($0);", {helperArguments(w)});
  });
}

} // namespace gpuproof::host_campaign
