// OpenCL's functions on images. The OpenCL C Specification: "Image Read and Write Functions".
#include "frontend/builtins/Builtins.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {
namespace {

/// The image, and the x, y and z of a pixel. A layer counts as the next coordinate.
Scalars pixelOf(const Call &call) {
  Scalars operands{call[0]};
  llvm::append_range(operands, call.arguments[1].scalars);
  operands.resize(4, call.builder.constant(32, 0));
  return operands;
}

/// With no sampler to say otherwise, an access outside the image is undefined.
void checkPixel(const Call &call, bool isReadOnly) {
  Builder &b = call.builder;
  for (const auto [axis, coordinate] :
       llvm::enumerate(llvm::ArrayRef(call.arguments[1].scalars).take_front(3)))
    if (!b.atLaunch)
      b.defer(Pseudo::PixelCheck, 0,
              {call[0], coordinate, b.constant(8, axis), b.constant(1, isReadOnly ? 1 : 0)},
              "the size of an image");
}

Lowered read(const Call &call) {
  const bool isReadOnly = llvm::StringRef(call.arguments[0].type).ends_with("_ro");
  if (call.arguments.size() == 2)
    checkPixel(call, isReadOnly);
  else if (!isReadOnly)
    return std::nullopt;
  if (isReadOnly)
    return opaqueResult(call, call.name, Opcode::Sample);
  Scalars result;
  for (const auto [component, width] : llvm::enumerate(call.resultWidths))
    result.push_back(call.builder.emit(Opcode::PixelLoad, width, pixelOf(call),
                                       ir::PixelAccess{1, static_cast<uint8_t>(component)}));
  return result;
}

Lowered write(const Call &call) {
  checkPixel(call, /*isReadOnly=*/false);
  for (const auto [component, value] : llvm::enumerate(call.arguments[2].scalars)) {
    Scalars operands = pixelOf(call);
    operands.push_back(value);
    call.builder.emit(Opcode::PixelStore, 0, operands,
                      ir::PixelAccess{1, static_cast<uint8_t>(component)});
  }
  return Scalars{};
}

Lowered query(const Call &call) { return opaqueResult(call, call.name, Opcode::Sample); }

ValueId sizeAlong(const Call &call, uint8_t axis) {
  return call.builder.emit(Opcode::Sample, 32, {call[0]}, ir::ImageAxis{axis});
}

template <uint8_t Axis> Lowered size(const Call &call) { return Scalars{sizeAlong(call, Axis)}; }

Lowered layers(const Call &call) {
  const bool isLine = llvm::StringRef(call.arguments[0].type).contains("image1d");
  return Scalars{call.builder.resize(sizeAlong(call, isLine ? 1 : 2), call.resultWidths[0])};
}

Lowered dimensions(const Call &call) {
  Scalars result{sizeAlong(call, 0), sizeAlong(call, 1), sizeAlong(call, 2)};
  result.resize(call.resultWidths.size(), call.builder.constant(32, 0));
  return result;
}

constexpr auto Functions = std::to_array<Builtin>({
    {"get_image_array_size", 1, 1, layers},
    {"get_image_channel_data_type", 1, 1, query},
    {"get_image_channel_order", 1, 1, query},
    {"get_image_depth", 1, 1, size<2>},
    {"get_image_dim", 1, 1, dimensions},
    {"get_image_height", 1, 1, size<1>},
    {"get_image_num_mip_levels", 1, 1, query},
    {"get_image_num_samples", 1, 1, query},
    {"get_image_width", 1, 1, size<0>},
    {"read_imagef", 2, 5, read},
    {"read_imageh", 2, 5, read},
    {"read_imagei", 2, 5, read},
    {"read_imageui", 2, 5, read},
    {"write_imagef", 3, 3, write},
    {"write_imageh", 3, 3, write},
    {"write_imagei", 3, 3, write},
    {"write_imageui", 3, 3, write},
});
static_assert(isSorted(Functions));

} // namespace

Lowered lowerImageFunction(const Call &call) { return lowerByTable(Functions, call); }

} // namespace gpuproof::frontend
