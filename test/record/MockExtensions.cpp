// A layer that gives PoCL the functions which Debian 12's build of it lacks, just well enough to be
// called. Any SPIR-V stands for one kernel, and unified memory is shared virtual memory.
#include <CL/cl_layer.h>

#include <cstring>
#include <map>
#include <string_view>

namespace {

const cl_icd_dispatch *next;

cl_program createWithIl(cl_context context, const void * /*il*/, size_t /*size*/, cl_int *error) {
  const char *source = "kernel void two(global int *a, global int *b) {}";
  return next->clCreateProgramWithSource(context, 1, &source, nullptr, error);
}

cl_program createBuiltIn(cl_context context, cl_uint /*count*/, const cl_device_id * /*devices*/,
                         const char * /*names*/, cl_int *error) {
  return createWithIl(context, nullptr, 0, error);
}

cl_int setConstant(cl_program /*program*/, cl_uint /*id*/, size_t /*size*/,
                   const void * /*value*/) {
  return CL_SUCCESS;
}

void *allocate(cl_context context, cl_device_id /*device*/, const void * /*properties*/,
               size_t size, cl_uint alignment, cl_int * /*error*/) {
  return next->clSVMAlloc(context, CL_MEM_READ_WRITE, size, alignment);
}

cl_int keep(cl_context /*context*/, void * /*start*/) { return CL_SUCCESS; }

cl_int setPointer(cl_kernel kernel, cl_uint index, const void * /*pointer*/) {
  return next->clSetKernelArg(kernel, index, sizeof(cl_mem), nullptr);
}

cl_int succeed() { return CL_SUCCESS; }

cl_int getObjectInfo(cl_mem object, cl_mem_info name, size_t size, void *value,
                     size_t *sizeNeeded) {
  constexpr cl_mem_info DeviceAddress = 0x5001;
  constexpr cl_ulong Address = 0xabc0000000;
  if (name != DeviceAddress)
    return next->clGetMemObjectInfo(object, name, size, value, sizeNeeded);
  std::memcpy(value, &Address, sizeof(Address));
  return CL_SUCCESS;
}

void *getExtension(cl_platform_id platform, const char *name) {
  const std::map<std::string_view, void *> functions = {
      {"clCreateProgramWithILKHR", reinterpret_cast<void *>(createWithIl)},
      {"clCreateProgramWithMagicMOCK", reinterpret_cast<void *>(createWithIl)},
      {"clDeviceMemAllocINTEL", reinterpret_cast<void *>(allocate)},
      {"clMemFreeINTEL", reinterpret_cast<void *>(keep)},
      {"clSetKernelArgMemPointerINTEL", reinterpret_cast<void *>(setPointer)},
      {"clSetKernelArgDevicePointerEXT", reinterpret_cast<void *>(setPointer)},
      {"clUpdateMutableCommandsKHR", reinterpret_cast<void *>(succeed)},
      {"clEnqueueKernelGraphMOCK", reinterpret_cast<void *>(succeed)},
      {"clGetTemperatureMOCK", reinterpret_cast<void *>(succeed)},
  };
  const auto found = functions.find(name);
  return found != functions.end() ? found->second
                                  : next->clGetExtensionFunctionAddressForPlatform(platform, name);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are those of cl_layer.h
cl_int clGetLayerInfo(cl_layer_info /*param_name*/, size_t /*param_value_size*/, void *param_value,
                      size_t * /*param_value_size_ret*/) {
  *static_cast<cl_layer_api_version *>(param_value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint /*num_entries*/, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  static cl_icd_dispatch table;
  next = target_dispatch;
  table.clCreateProgramWithIL = createWithIl;
  table.clCreateProgramWithBuiltInKernels = createBuiltIn;
  table.clSetProgramSpecializationConstant = setConstant;
  table.clGetMemObjectInfo = getObjectInfo;
  table.clGetExtensionFunctionAddressForPlatform = getExtension;
  *num_entries_ret = sizeof(table) / sizeof(void *);
  *layer_dispatch_ret = &table;
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
