#include "layer/Queries.h"

#include <ranges>

namespace gpuproof::layer {
namespace {

using recording::Image;

/// From "OpenCL 1.2 ..." to "120".
std::optional<std::string> versionNumber(std::string_view version) {
  constexpr size_t Major = std::string_view("OpenCL ").size();
  if (version.size() < Major + 3 || version[Major + 1] != '.')
    return std::nullopt;
  return std::string{version[Major], version[Major + 2], '0'};
}

recording::Macros specifiedMacros(const Dispatch &cl, cl_device_id device) {
  const auto get = cl.clGetDeviceInfo;
  recording::Macros macros;
  const auto define = [&](std::string name) {
    // Drivers also list what is no identifier.
    if (!name.empty() && std::ranges::all_of(name, [](char c) { return c >= '0' && c <= 'z'; }))
      macros[std::move(name)] = "1";
  };
  if (const auto number = versionNumber(queryText(get, device, CL_DEVICE_VERSION)))
    macros["__OPENCL_VERSION__"] = *number;
  const std::string extensions = queryText(get, device, CL_DEVICE_EXTENSIONS);
  for (const auto &name : std::views::split(extensions, ' '))
    define({name.begin(), name.end()});
  for (const auto &feature : queryList<cl_name_version>(get, device, CL_DEVICE_OPENCL_C_FEATURES))
    define({feature.name, std::ranges::find(feature.name, '\0')});
  if (query<cl_bool>(get, device, CL_DEVICE_ENDIAN_LITTLE))
    define("__ENDIAN_LITTLE__");
  if (query<cl_bool>(get, device, CL_DEVICE_IMAGE_SUPPORT))
    define("__IMAGE_SUPPORT__");
  if (queryText(get, device, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE")
    define("__EMBEDDED_PROFILE__");
  return macros;
}

std::optional<Image::Type> imageTypeOf(cl_mem_object_type type) {
  switch (type) {
  case CL_MEM_OBJECT_IMAGE1D:
    return Image::Type::Image1D;
  case CL_MEM_OBJECT_IMAGE1D_BUFFER:
    return Image::Type::Image1DBuffer;
  case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    return Image::Type::Image1DArray;
  case CL_MEM_OBJECT_IMAGE2D:
    return Image::Type::Image2D;
  case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    return Image::Type::Image2DArray;
  case CL_MEM_OBJECT_IMAGE3D:
    return Image::Type::Image3D;
  default:
    return std::nullopt;
  }
}

Image describeImage(const Dispatch &cl, cl_mem memory, Image::Type type, recording::Access access) {
  const auto size = [&](cl_image_info name) -> uint64_t {
    return std::max<size_t>(query<size_t>(cl.clGetImageInfo, memory, name), 1);
  };
  const auto format = query<cl_image_format>(cl.clGetImageInfo, memory, CL_IMAGE_FORMAT);
  const bool isArray = type == Image::Type::Image1DArray || type == Image::Type::Image2DArray;
  const bool hasRows = type >= Image::Type::Image2D;
  Image image{.type = type,
              .access = access,
              .width = size(CL_IMAGE_WIDTH),
              .height = hasRows ? size(CL_IMAGE_HEIGHT) : 1,
              .depth = type == Image::Type::Image3D ? size(CL_IMAGE_DEPTH) : 1,
              .layers = isArray ? size(CL_IMAGE_ARRAY_SIZE) : 1,
              .pixelSize = size(CL_IMAGE_ELEMENT_SIZE),
              .channelOrder = format.image_channel_order,
              .channelType = format.image_channel_data_type};
  image.rowPitch = std::max(size(CL_IMAGE_ROW_PITCH), image.width * image.pixelSize);
  image.region.size = std::max(size(CL_IMAGE_SLICE_PITCH), image.rowPitch * image.height) *
                      image.depth * image.layers;
  return image;
}

} // namespace

cl_device_id rootOf(const Dispatch &cl, cl_device_id device) {
  while (auto *parent = query<cl_device_id>(cl.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE))
    device = parent;
  return device;
}

recording::Device describeDevice(const Dispatch &cl, cl_device_id device) {
  const auto get = cl.clGetDeviceInfo;
  const auto sizes = [&](cl_device_info name) {
    const std::vector<size_t> list = queryList<size_t>(get, device, name);
    return std::vector<uint64_t>(list.begin(), list.end());
  };
  recording::Device result{
      .name = queryText(get, device, CL_DEVICE_NAME),
      .vendor = queryText(get, device, CL_DEVICE_VENDOR),
      .version = queryText(get, device, CL_DEVICE_VERSION),
      .addressBits = query<cl_uint>(get, device, CL_DEVICE_ADDRESS_BITS),
      .maxWorkGroupSize = query<size_t>(get, device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .maxWorkItemSizes = sizes(CL_DEVICE_MAX_WORK_ITEM_SIZES),
      .localMemorySize = query<cl_ulong>(get, device, CL_DEVICE_LOCAL_MEM_SIZE),
      .maxConstantBufferSize = query<cl_ulong>(get, device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .bufferAlignment = query<cl_uint>(get, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
      .macros = specifiedMacros(cl, device)};
  if (result.macros.contains("cl_intel_required_subgroup_size"))
    result.subGroupSizes = sizes(CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  else if (result.macros.contains("cl_nv_device_attribute_query"))
    result.subGroupSizes = {query<cl_uint>(get, device, CL_DEVICE_WARP_SIZE_NV)};
  else if (result.macros.contains("cl_amd_device_attribute_query"))
    result.subGroupSizes = {query<cl_uint>(get, device, CL_DEVICE_WAVEFRONT_WIDTH_AMD)};
  std::erase(result.subGroupSizes, 0);
  return result;
}

recording::Sampler describeSampler(const Dispatch &cl, cl_sampler sampler) {
  using Addressing = recording::Sampler::Addressing;
  static_assert(CL_ADDRESS_MIRRORED_REPEAT - CL_ADDRESS_NONE ==
                static_cast<int>(Addressing::MirroredRepeat));
  const auto get = [&](cl_sampler_info name) {
    return query<cl_uint>(cl.clGetSamplerInfo, sampler, name);
  };
  const cl_uint addressing = std::clamp<cl_uint>(get(CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_NONE,
                                                 CL_ADDRESS_MIRRORED_REPEAT);
  return {get(CL_SAMPLER_NORMALIZED_COORDS) != 0,
          static_cast<Addressing>(addressing - CL_ADDRESS_NONE),
          get(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR};
}

recording::Argument describeMemory(const Dispatch &cl, cl_mem memory) {
  const auto get = cl.clGetMemObjectInfo;
  const auto type = query<cl_mem_object_type>(get, memory, CL_MEM_TYPE);
  const recording::Access access = accessOf(query<cl_mem_flags>(get, memory, CL_MEM_FLAGS));
  if (type == CL_MEM_OBJECT_PIPE)
    return recording::Pipe{
        .packetSize = query<cl_uint>(cl.clGetPipeInfo, memory, CL_PIPE_PACKET_SIZE),
        .packets = query<cl_uint>(cl.clGetPipeInfo, memory, CL_PIPE_MAX_PACKETS)};
  if (const std::optional<Image::Type> imageType = imageTypeOf(type))
    return describeImage(cl, memory, *imageType, access);
  return recording::Buffer{{.size = query<size_t>(get, memory, CL_MEM_SIZE)}, access};
}

recording::Access accessOf(cl_mem_flags flags) {
  if (flags & CL_MEM_READ_ONLY)
    return recording::Access::ReadOnly;
  return flags & CL_MEM_WRITE_ONLY ? recording::Access::WriteOnly : recording::Access::ReadWrite;
}

} // namespace gpuproof::layer
