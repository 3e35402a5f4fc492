#include "layer/MacroProbe.h"

#include <chrono>
#include <memory>
#include <ranges>
#include <thread>

namespace gpuproof::layer {
namespace {

using namespace std::chrono_literals;

/// A device may be busy with a kernel that waits for the host.
constexpr auto ProbeTimeLimit = 20s;
constexpr size_t BytesPerMacro = 256;

/// Its kernel writes a line `NAME(TEXT)` for each macro, and then a null byte.
std::string probeSource(const std::set<std::string> &names, size_t capacity) {
  std::string source = "#define GPUPROOF_QUOTE(x) #x\n"
                       "#define GPUPROOF_TEXT(x) GPUPROOF_QUOTE(x)\n"
                       "__constant char gpuproof_text[] = \"\"\n";
  for (const std::string &name : names)
    for (const std::string_view part : std::initializer_list<std::string_view>{
             "#ifdef ", name, "\n\"", name, "\" GPUPROOF_TEXT((", name, ")) \"\\n\"\n#endif\n"})
      source += part;
  return source +
         ";\n__kernel void gpuproof_macros(__global char *out) {\n"
         "  for (int i = 0; i < sizeof(gpuproof_text) && i < " +
         std::to_string(capacity) + "; ++i) out[i] = gpuproof_text[i];\n}\n";
}

template <typename Object, typename Release> auto own(Object *object, Release release) {
  return std::unique_ptr<Object, Release>(object, release);
}

bool completesInTime(const Dispatch &cl, cl_event event) {
  const auto deadline = std::chrono::steady_clock::now() + ProbeTimeLimit;
  while (std::chrono::steady_clock::now() < deadline) {
    const auto status = query<cl_int>(cl.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status <= CL_COMPLETE)
      return status == CL_COMPLETE;
    std::this_thread::sleep_for(1ms);
  }
  return false;
}

/// The text that the kernel wrote.
std::optional<std::string> runProbe(const Dispatch &cl, cl_context context, cl_device_id device,
                                    cl_program program, size_t capacity) {
  const auto kernel =
      own(cl.clCreateKernel(program, "gpuproof_macros", nullptr), cl.clReleaseKernel);
  auto queue = own(cl.clCreateCommandQueue(context, device, 0, nullptr), cl.clReleaseCommandQueue);
  const auto buffer = own(cl.clCreateBuffer(context, CL_MEM_WRITE_ONLY, capacity, nullptr, nullptr),
                          cl.clReleaseMemObject);
  cl_mem argument = buffer.get();
  const size_t one = 1;
  cl_event launched = nullptr;
  if (!kernel || !queue || !buffer ||
      cl.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<void *>(&argument)) ||
      cl.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
                                &launched))
    return std::nullopt;
  const auto event = own(launched, cl.clReleaseEvent);
  cl.clFlush(queue.get());
  if (!completesInTime(cl, launched)) {
    // Some drivers wait for a queue when it is released.
    std::ignore = queue.release();
    return std::nullopt;
  }
  std::string text(capacity, '\0');
  if (cl.clEnqueueReadBuffer(queue.get(), argument, CL_TRUE, 0, capacity, text.data(), 0, nullptr,
                             nullptr))
    return std::nullopt;
  const size_t end = text.find('\0');
  return end == std::string::npos ? std::nullopt : std::optional(text.substr(0, end));
}

} // namespace

std::optional<recording::Macros> probeMacros(const Dispatch &cl, cl_context context,
                                             cl_device_id device, const std::string &options,
                                             const std::set<std::string> &names) {
  const size_t capacity = BytesPerMacro * (names.size() + 16);
  const std::string source = probeSource(names, capacity);
  const char *start = source.c_str();
  const auto program =
      own(cl.clCreateProgramWithSource(context, 1, &start, nullptr, nullptr), cl.clReleaseProgram);
  // Some compilers count their warnings on standard error.
  if (!program ||
      cl.clBuildProgram(program.get(), 1, &device, (options + " -w").c_str(), nullptr, nullptr))
    return std::nullopt;
  const std::optional<std::string> text = runProbe(cl, context, device, program.get(), capacity);
  if (!text)
    return std::nullopt;
  recording::Macros macros;
  for (const auto &range : std::views::split(*text, '\n')) {
    const std::string line(range.begin(), range.end());
    if (const size_t open = line.find('('); open != std::string::npos)
      macros[line.substr(0, open)] = line.substr(open + 1, line.size() - open - 2);
  }
  return macros;
}

bool isPortable(std::string_view text) {
  constexpr size_t None = std::string_view::npos;
  const size_t start = text.find_first_not_of("(- ");
  return start == None || (text[start] >= '0' && text[start] <= '9' &&
                           text.find_first_not_of("0123456789abcdefABCDEFxXuUlL) ", start) == None);
}

} // namespace gpuproof::layer
