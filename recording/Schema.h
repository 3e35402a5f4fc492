// The keys and names of the file format. Reading and writing share them, so they cannot disagree.
//
// `io.required(key, field)` is always there. `io.optional(key, field)` is left out if the field is
// as its type's default constructor makes it.
#pragma once

#include "recording/Recording.h"

#include <array>

namespace gpuproof::recording::schema {

constexpr int64_t Version = 1;
constexpr const char *Format = "gpuproof launches";

/// A text that is stored as an array of its lines.
struct Lines {
  std::string &text;
};

/// Bytes that are stored as an array of lines of Base64.
struct Base64 {
  Bytes &bytes;
};

/// A map that is stored as an array of objects, whose two keys these are.
template <typename Key, typename Mapped, typename Stored = Mapped &> struct Entries {
  std::map<Key, Mapped> &map;
  const char *key;
  const char *mapped;
};

template <typename... Names> constexpr auto listOf(Names... names) { return std::array{names...}; }

// The names of enumerators and of alternatives, in their order.

constexpr auto namesOf(NoSource::Cause) { return listOf("binary", "builtIn", "unseen"); }
constexpr auto namesOf(Gap::Cause) { return listOf("function", "resources", "stillRunning"); }
constexpr auto namesOf(Access) { return listOf("readWrite", "readOnly", "writeOnly"); }
constexpr auto namesOf(Sampler::Addressing) {
  return listOf("none", "clampToEdge", "clamp", "repeat", "mirroredRepeat");
}
constexpr auto namesOf(Image::Type) {
  return listOf("1d", "1dBuffer", "1dArray", "2d", "2dArray", "3d");
}
constexpr auto namesOf(Quantity::Kind) {
  return listOf("globalSize", "globalOffset", "value", "size", "offset", "width", "height", "depth",
                "layers", "rowPitch");
}
constexpr auto namesOf(const decltype(Unit::code) &) { return listOf("source", "spirv", "none"); }
constexpr auto namesOf(const Argument &) {
  return listOf("unset", "value", "local", "null", "sampler", "buffer", "pointer", "systemPointer",
                "image", "pipe", "queue");
}

/// What is printed on one line.
template <typename T>
constexpr bool IsBrief = std::is_same_v<T, Argument> || std::is_same_v<T, Range> ||
                         std::is_same_v<T, Relation> || std::is_same_v<T, std::vector<uint64_t>>;

void fields(auto &io, Device &device) {
  io.required("name", device.name);
  io.required("vendor", device.vendor);
  io.required("version", device.version);
  io.required("addressBits", device.addressBits);
  io.required("maxWorkGroupSize", device.maxWorkGroupSize);
  io.required("maxWorkItemSizes", device.maxWorkItemSizes);
  io.required("localMemorySize", device.localMemorySize);
  io.required("maxConstantBufferSize", device.maxConstantBufferSize);
  io.required("bufferAlignment", device.bufferAlignment);
  io.optional("subGroupSizes", device.subGroupSizes);
  io.optional("macros", device.macros);
}

void fields(auto &io, Source &source) {
  io.optional("predefined", source.predefined);
  io.optional("undefined", source.undefined);
  io.required("lines", Lines{source.text});
  io.optional("headers", Entries<std::string, std::string, Lines>{source.headers, "path", "lines"});
}

void fields(auto &io, Spirv &spirv) {
  io.optional("constants", Entries<uint32_t, Bytes>{spirv.constants, "id", "bytes"});
  io.required("base64", Base64{spirv.module});
}

void fields(auto &io, NoSource &code) { io.required("cause", code.cause); }

void fields(auto &io, Unit &unit) {
  io.optional("options", unit.options);
  io.alternative(unit.code);
}

template <typename T>
  requires std::is_empty_v<T>
void fields(auto & /*io*/, T & /*empty*/) {}

void fields(auto &io, Value &value) {
  io.integerOrBytes(value.bytes);
  io.optional("pointers", Entries<uint32_t, Pointer>{value.pointers, "byte", "to"});
}

void fields(auto &io, Local &local) { io.required("size", local.size); }

void fields(auto &io, Sampler &sampler) {
  io.required("normalized", sampler.isNormalized);
  io.required("addressing", sampler.addressing);
  io.required("linear", sampler.isLinear);
}

void fields(auto &io, Region &region, Access &access) {
  io.required("allocation", region.allocation);
  io.optional("offset", region.offset);
  io.required("size", region.size);
  io.optional("access", access);
}

void fields(auto &io, Buffer &buffer) { fields(io, buffer.region, buffer.access); }

void fields(auto &io, Pointer &pointer) { fields(io, pointer.region, pointer.access); }

void fields(auto &io, Image &image) {
  io.required("type", image.type);
  fields(io, image.region, image.access);
  io.required("width", image.width);
  io.required("height", image.height);
  io.required("depth", image.depth);
  io.required("layers", image.layers);
  io.required("pixelSize", image.pixelSize);
  io.required("rowPitch", image.rowPitch);
  io.required("channelOrder", image.channelOrder);
  io.required("channelType", image.channelType);
}

void fields(auto &io, Pipe &pipe) {
  io.required("allocation", pipe.allocation);
  io.required("packetSize", pipe.packetSize);
  io.required("packets", pipe.packets);
}

void fields(auto &io, Argument &argument) { io.alternative(argument); }

void fields(auto &io, Launch &launch) {
  io.required("globalSize", launch.globalSize);
  io.required("globalOffset", launch.globalOffset);
  io.optional("localSize", launch.localSize);
  io.optional("error", launch.error);
  io.required("arguments", launch.arguments);
}

void fields(auto &io, ExactLaunch &exact) {
  io.required("count", exact.count);
  fields(io, exact.launch);
}

void fields(auto &io, Quantity &quantity) {
  io.required("of", quantity.kind);
  io.required("index", quantity.index);
  io.optional("byte", quantity.byte);
}

void fields(auto &io, Range &range) {
  fields(io, range.quantity);
  io.required("min", range.min);
  io.required("max", range.max);
  io.required("stride", range.stride);
}

void fields(auto &io, Relation &relation) {
  io.required("left", relation.left);
  io.required("factor", relation.factor);
  io.required("right", relation.right);
  io.required("min", relation.min);
  io.required("max", relation.max);
}

void fields(auto &io, FoldedLaunches &folded) {
  io.required("count", folded.count);
  io.required("ranges", folded.ranges);
  io.optional("relations", folded.relations);
  io.required("samples", folded.samples);
}

void fields(auto &io, Kernel &kernel) {
  io.required("name", kernel.name);
  io.optional("maxWorkGroupSize", kernel.maxWorkGroupSize);
  io.optional("launches", kernel.launches);
  io.optional("folded", kernel.folded);
}

void fields(auto &io, Program &program) {
  io.required("device", program.device);
  io.required("kernels", program.kernels);
  io.optional("linkOptions", program.linkOptions);
  io.required("units", program.units);
}

void fields(auto &io, Gap &gap) {
  io.required("cause", gap.cause);
  io.optional("function", gap.function);
}

void fields(auto &io, Recording &recording) {
  io.optional("gaps", recording.gaps);
  io.required("devices", recording.devices);
  io.required("programs", recording.programs);
}

} // namespace gpuproof::recording::schema
