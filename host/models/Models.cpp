// Finds the model of a function, and says what those with none may do.
#include "host/models/Models.h"

#include "host/Libraries.h"
#include "host/models/LibraryCall.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

namespace gpuproof::host {
namespace {

using llvm::StringRef;
using Passing = Argument::Passing;
using Target = Argument::Target;

/// What a function may do besides writing through its arguments. Each may do more than the last.
enum class Conduct : uint8_t {
  /// It keeps no pointer, and calls nothing of the program's.
  SelfContained,
  /// It keeps pointers to the device's memory, and writes through those that it has kept.
  DeviceLibrary,
  /// It keeps copies of its arguments in memory of its own.
  Container,
  /// It may keep and write through any pointer that is passed by value, but none to a constant.
  Standard,
  Unknown,
};

/// The bases and relatives that share the model of a class.
StringRef canonicalClass(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"thrust::device_vector", "thrust::host_vector", "thrust::universal_vector",
              "thrust::detail::vector_base"},
             "std::vector")
      .Cases({"std::shared_ptr", "std::__shared_ptr", "std::__shared_ptr_access"},
             "std::unique_ptr")
      .Default(name);
}

const ModelEntry *findModel(StringRef name) {
  static const auto table = [] {
    llvm::DenseMap<StringRef, const ModelEntry *> all;
    for (const auto models : {allocatorModels(), transferModels(), deviceModels(), launchModels(),
                              numberModels(), vectorModels(), utilityModels(), tensorModels()})
      for (const ModelEntry &entry : models)
        all[entry.name] = &entry;
    return all;
  }();
  const auto [scope, member] = name.rsplit("::");
  if (member.empty())
    return table.lookup_or(name, table.lookup(("::" + name).str()));
  // The standard library has the C library's functions too, but for those that start with `::`.
  return table.lookup_or((canonicalClass(scope) + "::" + member).str(),
                         scope == "std" ? table.lookup(member) : nullptr);
}

bool isContainerClass(StringRef name) {
  return name.consume_front("std::") &&
         llvm::is_contained({"map", "multimap", "set", "multiset", "unordered_map", "unordered_set",
                             "unordered_multimap", "unordered_multiset", "list", "deque", "queue",
                             "stack", "priority_queue", "vector<bool>", "basic_string"},
                            name);
}

/// Streams, clocks, generators of random numbers, and the like.
bool isSelfContainedClass(StringRef name) {
  return name.consume_front("std::") &&
         (name.ends_with("stream") || name.ends_with("_engine") ||
          name.ends_with("_distribution") || name.starts_with("chrono") ||
          llvm::is_contained({"basic_ios", "ios_base", "random_device", "allocator", "exception",
                              "runtime_error", "logic_error", "invalid_argument", "out_of_range"},
                             name));
}

/// As `cu` is of `cuInit`, and not of `cube`.
bool hasPrefix(StringRef name, StringRef prefix) {
  return name.consume_front(prefix) &&
         (prefix.ends_with("_") || (!name.empty() && llvm::isUpper(name.front())));
}

bool hasAnyPrefix(StringRef name, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return hasPrefix(name, prefix); });
}

bool isOfDeviceLibrary(StringRef name) {
  return hasAnyPrefix(name, {"cu", "cublas", "cudnn", "curand", "cufft", "cusparse", "cusolver",
                             "nccl", "nvrtc", "nvml", "nppi"});
}

bool isSelfContainedFunction(StringRef name) {
  static const llvm::StringSet<> names = {
      // clang-format off
      "sprintf", "snprintf", "vsprintf", "vsnprintf", "fopen", "fclose", "fseek", "ftell", "rewind",
      "feof", "ferror", "fgets", "fgetc", "getc", "getchar", "strlen", "strnlen", "strcmp", "strncmp",
      "strcasecmp", "strncasecmp", "strcpy", "strncpy", "strcat", "strncat", "strchr", "strrchr",
      "strstr", "strdup", "strerror", "memcmp", "atof", "strtod", "strtof", "stof", "stod", "getenv",
      "time", "clock", "clock_gettime", "gettimeofday", "sleep", "usleep", "access", "to_string",
      "getline", "setw", "setprecision", "setfill", "endl", "operator<<", "operator>>"
      // clang-format on
  };
  return names.contains(name) || hasAnyPrefix(name, {"nvtx", "omp_get_", "omp_set_num_"});
}

bool isOpaque(const LibraryCall &call, size_t index) {
  const std::optional<RecordId> id = call[index].record;
  const StringRef name = id ? StringRef(call.invocation.module->records[*id].name) : "";
  return isContainerClass(name) || isSelfContainedClass(name);
}

Conduct conductOf(const LibraryCall &call) {
  StringRef name = call.function.name;
  const StringRef scope = name.rsplit("::").first;
  const bool isStandard = name.consume_front("std::") || name.starts_with("thrust::") ||
                          name.starts_with("__gnu_cxx::");
  const auto indices = llvm::seq(call.count());
  // A manipulator, such as `std::endl`, is the library's own.
  const bool takesCallback = llvm::any_of(indices, [&](size_t index) {
    const std::optional<RegionId> target = call.memory.regionOf(call.raw(index));
    const Entity function = target ? call.machine.regions[*target].entity : Entity();
    return call[index].target == Target::Function &&
           (function.unit == nullptr || function->library() == nullptr);
  });
  if (call.count() != call.invocation.values.size() || takesCallback)
    return Conduct::Unknown;
  if (isContainerClass(scope))
    return Conduct::Container;
  const bool isOnPlainValues = llvm::all_of(indices, [&](size_t index) {
    return isOpaque(call, index) ||
           (call[index].type.width != 0 && (call[index].type.kind != ScalarType::Kind::Pointer ||
                                            call[index].target == Target::Constant));
  });
  // Another library may call the program back from any of its functions, as an event loop does.
  if (isSelfContainedClass(scope) || isSelfContainedFunction(name) ||
      (isStandard && isOnPlainValues && call.count() != 0 && !call.function.isMethod &&
       !name.starts_with("atomic") && call.invocation.result.kind != ScalarType::Kind::Pointer))
    return Conduct::SelfContained;
  if (isStandard)
    return Conduct::Standard;
  // These find their targets in structures, or run what a graph has kept.
  if (hasPrefix(name, "cudaGraph") || name.contains("Memcpy") || name.contains("Memset") ||
      name.contains("Launch") || (name.contains("Register") && !hasPrefix(name, "cudaGraphics")))
    return Conduct::Unknown;
  if (hasPrefix(name, "cuda"))
    return name.contains("Ipc") || name.contains("Surface") ? Conduct::DeviceLibrary
                                                            : Conduct::SelfContained;
  return isOfDeviceLibrary(name) ? Conduct::DeviceLibrary : Conduct::Unknown;
}

/// A function that is only stored can come back as a lost pointer, but nothing calls it meanwhile.
void keep(LibraryCall &call, Term pointer) {
  const bool isOnlyFunction = llvm::all_of(call.memory.targetsOf(pointer), [&](RegionId target) {
    return call.machine.regions[target].kind == Region::Kind::Function;
  });
  call.memory.escape(pointer, isOnlyFunction ? Exposure::Named : Exposure::Escaped);
}

void passPointer(LibraryCall &call, size_t index, Conduct conduct) {
  const Argument &argument = call[index];
  const Term pointer = call.value(index);
  const bool isObjectOfMethod = index == 0 && call.function.isMethod;
  const bool mayComeBack = call.invocation.result.kind == ScalarType::Kind::Pointer &&
                           !call.function.isMethod && argument.target != Target::Constant;
  const bool isOnDevice = llvm::any_of(call.memory.targetsOf(pointer), [&](RegionId target) {
    return call.machine.regions[target].isOnHeap;
  });
  if (conduct == Conduct::Container && !isObjectOfMethod)
    return keep(call, pointer);
  if (mayComeBack || (conduct == Conduct::DeviceLibrary && isOnDevice) ||
      (conduct == Conduct::Standard && (!isObjectOfMethod || argument.target != Target::Constant)))
    call.memory.escape(pointer);
  const bool isOneObject = argument.target == Target::WholeObject || isObjectOfMethod ||
                           (hasPrefix(call.function.name, "cuda") && argument.targetBytes > 1);
  const auto bytes =
      isOneObject && argument.targetBytes != 0 ? std::optional(argument.targetBytes) : std::nullopt;
  if (conduct != Conduct::SelfContained)
    call.memory.escapeContents(pointer, bytes);
  if (argument.target >= Target::Elements)
    call.memory.forget(pointer, bytes, call.site());
}

void passArgument(LibraryCall &call, size_t index, Conduct conduct) {
  const Argument &argument = call[index];
  if (isOpaque(call, index))
    return;
  if (argument.type.kind == ScalarType::Kind::Pointer)
    passPointer(call, index, conduct);
  else if (argument.type.width != 0)
    call.memory.escape(call.value(index));
  else
    call.memory.escapeContents(call.raw(index), argument.bytes);

  const bool isWritable =
      argument.passing == Passing::Reference ||
      (argument.passing == Passing::RvalueReference && argument.type.width == 0);
  const bool mayBeKept = call.invocation.result.kind == ScalarType::Kind::Pointer ||
                         call.invocation.resultAddress || call.function.isMethod;
  if (conduct == Conduct::Standard && mayBeKept &&
      (argument.passing == Passing::Reference ||
       (argument.passing == Passing::ConstReference && !call.function.isMethod)))
    call.memory.escape(call.raw(index));
  if (!isWritable)
    return;
  // What a stream gives is as free as the contents of a buffer.
  const bool isInput = StringRef(call.function.name).ends_with("operator>>");
  call.memory.fill(
      call.raw(index), argument.bytes != 0 ? std::optional(argument.bytes) : std::nullopt,
      call.terms.unknown(64, isInput ? Unknown::Origin::Open : Unknown::Origin::Lost, call.site()));
}

} // namespace

bool isModelled(StringRef name) {
  const StringRef scope = canonicalClass(name.rsplit("::").first);
  return findModel(name) != nullptr || isContainerClass(scope) || isSelfContainedClass(scope) ||
         llvm::is_contained({"std::vector", "std::unique_ptr", "std::function"}, scope);
}

bool mayCheckArguments(const LibraryFunction &function) {
  const auto [scope, member] = StringRef(function.name).rsplit("::");
  return isContainerClass(scope) && llvm::is_contained({"at", "contains", "count", "find"}, member);
}

bool isOfCInterface(StringRef identifier) {
  return isOfDeviceLibrary(identifier) ||
         hasAnyPrefix(identifier, {"cuda", "nvtx", "gl", "glu", "glut", "glew", "glfw", "egl", "vk",
                                   "MPI_", "omp_", "cblas_"});
}

std::optional<Term> callByModel(Machine &machine, Entity callee, const Invocation &invocation) {
  LibraryCall call(machine, callee, invocation);
  const StringRef name = call.function.name;
  machine.hasGraphs |= name.contains("Capture") || name.contains("cudaGraphAdd");
  machine.editsLaunches |= name.contains("NodeGetParams");
  const ModelEntry *entry = findModel(name);
  if (entry == nullptr || call.count() < entry->leastArguments ||
      call.count() != invocation.values.size())
    return std::nullopt;
  return entry->model(call);
}

Term callByLibrary(Machine &machine, Entity callee, const Invocation &invocation) {
  LibraryCall call(machine, callee, invocation);
  const Conduct conduct = conductOf(call);
  if (conduct == Conduct::Unknown)
    for (const Term value : invocation.values)
      call.memory.escape(value);
  else
    for (size_t index = 0; index < call.count(); ++index)
      passArgument(call, index, conduct);

  if (conduct >= Conduct::Standard)
    machine.runUnknownLibrary(call.site());
  else if (conduct == Conduct::DeviceLibrary)
    call.memory.clobber(Reach::Heap, call.site());
  else if (conduct == Conduct::Container && call.count() != 0 &&
           call[0].target != Target::Constant && !StringRef(call.function.name).ends_with(")"))
    call.memory.clobber(Reach::Foreign, call.site());
  call.runCallbacks();
  return call.lostResult();
}

} // namespace gpuproof::host
