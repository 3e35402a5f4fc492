#include "recording/Wording.h"

#include <llvm/Support/ErrorHandling.h>

#include <CL/cl.h>

namespace gpuproof::recording {

Explanation describe(const NoSource &code) {
  switch (code.cause) {
  case NoSource::Cause::Binary:
    return {"the program loaded it as a binary that no recorded run built",
            "turn off or empty the program's cache of kernels, or record with --refuse-binaries"};
  case NoSource::Cause::BuiltIn:
    return {"it is built into the device"};
  case NoSource::Cause::Unseen:
    return {"the program made it with an extension that is not recorded"};
  }
  llvm_unreachable("unknown cause");
}

Explanation describe(const Gap &gap) {
  switch (gap.cause) {
  case Gap::Cause::Function:
    return {"the program asked for '" + gap.function + "', whose calls are not recorded"};
  case Gap::Cause::Resources:
    return {"there was no memory or no room on the disk to record them",
            "set TMPDIR to a folder with more room"};
  case Gap::Cause::StillRunning:
    return {"a process that launches kernels was still running when the program ended",
            "record a command that waits for it"};
  }
  llvm_unreachable("unknown cause");
}

std::string nameOfError(int32_t error) {
  switch (error) {
#define NAME(CODE)                                                                                 \
  case CODE:                                                                                       \
    return #CODE;
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    NAME(CL_INVALID_COMMAND_QUEUE)
    NAME(CL_INVALID_CONTEXT)
    NAME(CL_INVALID_EVENT_WAIT_LIST)
    NAME(CL_INVALID_GLOBAL_OFFSET)
    NAME(CL_INVALID_GLOBAL_WORK_SIZE)
    NAME(CL_INVALID_IMAGE_SIZE)
    NAME(CL_INVALID_KERNEL_ARGS)
    NAME(CL_INVALID_OPERATION)
    NAME(CL_INVALID_PROGRAM_EXECUTABLE)
    NAME(CL_INVALID_VALUE)
    NAME(CL_INVALID_WORK_DIMENSION)
    NAME(CL_INVALID_WORK_GROUP_SIZE)
    NAME(CL_INVALID_WORK_ITEM_SIZE)
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET)
    NAME(CL_OUT_OF_HOST_MEMORY)
    NAME(CL_OUT_OF_RESOURCES)
#undef NAME
  default:
    return "error " + std::to_string(error);
  }
}

} // namespace gpuproof::recording
