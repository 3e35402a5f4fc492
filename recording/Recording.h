// What a run of a program asked of OpenCL: the programs that it built, and the launches that it
// made.
//
// The layer, which is loaded into other programs, shares these types. So they use no LLVM.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gpuproof::recording {

using Bytes = std::vector<uint8_t>;
/// The text of each macro, by its name.
using Macros = std::map<std::string, std::string>;

struct Device {
  std::string name;
  std::string vendor;
  /// As in "OpenCL 3.0 CUDA".
  std::string version;
  uint32_t addressBits = 64;
  uint64_t maxWorkGroupSize = 0;
  std::vector<uint64_t> maxWorkItemSizes;
  uint64_t localMemorySize = 0;
  uint64_t maxConstantBufferSize = 0;
  /// The alignment of every buffer and sub-buffer, in bytes.
  uint64_t bufferAlignment = 0;
  /// Empty if the device does not say.
  std::vector<uint64_t> subGroupSizes;
  /// What the specification has its compiler define for its version, extensions, features, byte
  /// order and images. The features, `__opencl_c_*`, hold only for OpenCL C 3.0.
  Macros macros;

  auto operator<=>(const Device &) const = default;
};

//===--- Programs
//-------------------------------------------------------------------------------===//

struct Source {
  std::string text;
  /// The text of each file that the source may include. With these at their paths, the `-I` options
  /// of the unit find what the device's compiler found. Paths lead from the program's working
  /// folder, and may start with `..`. One is absolute only if an `#include` spells it so.
  std::map<std::string, std::string> headers;
  /// What the device's compiler was seen to define, under the unit's options, of the names that the
  /// text and the headers test, and of `__OPENCL_C_VERSION__`. These outrank the device's macros.
  Macros predefined;
  /// Tested names that are reserved for compilers, and that this one was seen not to define.
  std::vector<std::string> undefined;

  auto operator<=>(const Source &) const = default;
};

struct Spirv {
  Bytes module;
  /// The value of each specialisation constant that the program set, by its id.
  std::map<uint32_t, Bytes> constants;

  auto operator<=>(const Spirv &) const = default;
};

/// Code that was not seen. `describe` in Wording.h says why, and what to turn off.
struct NoSource {
  enum class Cause : uint8_t {
    /// It was loaded as a binary that no recorded run made.
    Binary,
    /// It is built into the device.
    BuiltIn,
    /// It was made by a function that the layer does not know.
    Unseen,
  };
  Cause cause = Cause::Binary;

  auto operator<=>(const NoSource &) const = default;
};

/// What is compiled in one go.
struct Unit {
  std::variant<Source, Spirv, NoSource> code;
  /// Split into words and unquoted. `-I` and `-D` are joined to their values.
  std::vector<std::string> options;

  auto operator<=>(const Unit &) const = default;
};

//===--- Arguments
//------------------------------------------------------------------------------===//

/// The program never set it, or the device refused what it was set to.
struct Unset {
  auto operator<=>(const Unset &) const = default;
};

/// The bytes for a `__local` pointer. With the size of a pointer it may also be a null buffer,
/// since both are set in the same way: the type of the parameter tells.
struct Local {
  uint64_t size = 0;

  auto operator<=>(const Local &) const = default;
};

struct Null {
  auto operator<=>(const Null &) const = default;
};

struct Sampler {
  enum class Addressing : uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };
  bool isNormalized = false;
  Addressing addressing = Addressing::None;
  bool isLinear = false;

  auto operator<=>(const Sampler &) const = default;
};

/// What kernels may do with a memory object, by its flags.
enum class Access : uint8_t { ReadWrite, ReadOnly, WriteOnly };

/// Where the bytes of an argument lie. Two arguments overlap if and only if they have the same
/// allocation and their spans meet.
struct Region {
  /// Counts from 0 in each launch, in the order of the arguments.
  uint32_t allocation = 0;
  uint64_t offset = 0;
  uint64_t size = 0;

  auto operator<=>(const Region &) const = default;
};

/// A buffer or sub-buffer. The kernel may use only its region.
struct Buffer {
  Region region;
  Access access = Access::ReadWrite;

  auto operator<=>(const Buffer &) const = default;
};

/// A pointer to shared virtual or unified memory. The region reaches to the end of its allocation,
/// and the kernel may also use the `offset` bytes before it.
struct Pointer {
  Region region;
  Access access = Access::ReadWrite;

  auto operator<=>(const Pointer &) const = default;
};

/// A scalar, vector or structure. A null `cl_mem` that is passed by its address cannot be told from
/// an integer, and is a value whose bytes are 0.
struct Value {
  Bytes bytes;
  /// The pointers to shared memory that it holds, by the byte at which each starts. The 8 bytes of
  /// such an address are not kept, and read as 0.
  std::map<uint32_t, Pointer> pointers;

  auto operator<=>(const Value &) const = default;
};

/// A pointer into no allocation that OpenCL made, such as one from `malloc`. Nothing is known of
/// its extent, or of what it overlaps.
struct SystemPointer {
  auto operator<=>(const SystemPointer &) const = default;
};

struct Image {
  enum class Type : uint8_t {
    Image1D,
    Image1DBuffer,
    Image1DArray,
    Image2D,
    Image2DArray,
    Image3D
  };
  Type type = Type::Image2D;
  Region region;
  Access access = Access::ReadWrite;
  /// In pixels. Each is 1 if the type does not have it.
  uint64_t width = 1;
  uint64_t height = 1;
  uint64_t depth = 1;
  uint64_t layers = 1;
  /// In bytes.
  uint64_t pixelSize = 0;
  uint64_t rowPitch = 0;
  /// OpenCL's constants, such as `CL_RGBA` and `CL_FLOAT`.
  uint32_t channelOrder = 0;
  uint32_t channelType = 0;

  auto operator<=>(const Image &) const = default;
};

struct Pipe {
  /// As in a region.
  uint32_t allocation = 0;
  uint64_t packetSize = 0;
  uint64_t packets = 0;

  auto operator<=>(const Pipe &) const = default;
};

/// A queue on the device.
struct Queue {
  auto operator<=>(const Queue &) const = default;
};

using Argument = std::variant<Unset, Value, Local, Null, Sampler, Buffer, Pointer, SystemPointer,
                              Image, Pipe, Queue>;

//===--- Launches
//-------------------------------------------------------------------------------===//

struct Launch {
  /// In work-items, with an entry for each dimension.
  std::vector<uint64_t> globalSize;
  /// As many entries, which are 0 if the program gave none.
  std::vector<uint64_t> globalOffset;
  /// As many entries, or none if the program left the choice to the device.
  std::vector<uint64_t> localSize;
  /// One for each parameter.
  std::vector<Argument> arguments;
  /// OpenCL's code, such as `CL_INVALID_WORK_GROUP_SIZE`, if the device refused the launch.
  int32_t error = 0;

  auto operator<=>(const Launch &) const = default;
};

/// A launch just as it was made.
struct ExactLaunch {
  Launch launch;
  uint64_t count = 1;

  auto operator<=>(const ExactLaunch &) const = default;
};

/// One number of a launch. Quantities.h reads and sets them.
struct Quantity {
  enum class Kind : uint8_t {
    GlobalSize,
    GlobalOffset,
    /// A signed integer of the bytes of a `Value`, whatever its type. A value of 1, 2, 4 or 8 bytes
    /// is one integer. Any other is cut into words of 4 bytes, of which the last may be shorter.
    Value,
    /// Of a `Local` or a region.
    Size,
    /// Of a region.
    Offset,
    Width,
    Height,
    Depth,
    Layers,
    RowPitch,
  };
  Kind kind = Kind::GlobalSize;
  /// The dimension for the first two kinds, and otherwise the argument.
  uint32_t index = 0;
  /// Where in a value its bytes start, or those of the pointer whose size or offset it is.
  uint32_t byte = 0;

  auto operator<=>(const Quantity &) const = default;
};

/// The quantity is `min + k * stride` for some `k`, and at most `max`.
struct Range {
  Quantity quantity;
  int64_t min = 0;
  int64_t max = 0;
  uint64_t stride = 1;

  auto operator<=>(const Range &) const = default;
};

/// `min <= left - factor * right <= max`, over the mathematical integers.
struct Relation {
  Quantity left;
  int64_t factor = 1;
  Quantity right;
  int64_t min = 0;
  int64_t max = 0;

  auto operator<=>(const Relation &) const = default;
};

/// Launches that were too many to keep. Each met all the ranges and relations, so a proof for those
/// covers them. But not all that meets them was launched, so only a sample can show a fault.
struct FoldedLaunches {
  /// Some launches just as they were made, such as those at the ends of the ranges. Never empty.
  std::vector<Launch> samples;
  /// What has no range was the same in all launches, and so is as in any sample.
  std::vector<Range> ranges;
  /// Between quantities that have ranges.
  std::vector<Relation> relations;
  uint64_t count = 0;

  auto operator<=>(const FoldedLaunches &) const = default;
};

struct Kernel {
  std::string name;
  /// The most work-items that the device allows in a group of this kernel, or 0 if it does not say.
  uint64_t maxWorkGroupSize = 0;
  std::vector<ExactLaunch> launches;
  std::vector<FoldedLaunches> folded;

  auto operator<=>(const Kernel &) const = default;
};

/// One build for one device. The same source under other options is another program.
struct Program {
  /// Its place among the devices.
  uint32_t device = 0;
  /// Several if they were linked. Never empty.
  std::vector<Unit> units;
  std::vector<std::string> linkOptions;
  /// Those that were launched.
  std::vector<Kernel> kernels;

  auto operator<=>(const Program &) const = default;
};

/// Why launches may be missing. `describe` in Wording.h puts it into words.
struct Gap {
  enum class Cause : uint8_t {
    /// The program got the address of a function that launches kernels, or changes their launches,
    /// and that the layer does not follow.
    Function,
    /// The layer ran out of memory or of room on the disk.
    Resources,
    /// A process that had launched kernels outlived the program.
    StillRunning,
  };
  Cause cause = Cause::Function;
  /// Empty for other causes.
  std::string function;

  auto operator<=>(const Gap &) const = default;
};

struct Recording {
  std::vector<Device> devices;
  std::vector<Program> programs;
  std::vector<Gap> gaps;

  auto operator<=>(const Recording &) const = default;
};

} // namespace gpuproof::recording
