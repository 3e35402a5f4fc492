// The text of every topic. A test verifies each kernel here.
#include "report/messages/Topics.h"

namespace gpuproof::report {
namespace {
namespace topic {

using ir::Check;
using ir::Language;
using result::Incompleteness;
using result::Verdict;

constexpr Topic Race = {
    .subject = Check::Race,
    .title = "Data race",
    .oneFault = "a race",
    .meaning =
        "Two threads, or a thread and an asynchronous copy in flight, touch the same byte or "
        "pixel with nothing to order them. At least one writes, and they are not both "
        "atomic. The result depends on the schedule.",
    .language = Language::OpenCL,
    .example = R"(
// gpuproof: block=64
kernel void rotate_left(global int *out) {
  local int tile[64];
  int t = get_local_id(0);
  tile[t] = t;
  out[get_global_id(0)] = tile[(t + 1) % 64];
})",
    .remedy = "A thread may read its neighbour's element before that is written. A barrier orders "
              "the threads of a block; between blocks, use separate elements or atomics.",
    .corrected = R"(
// gpuproof: block=64
kernel void rotate_left(global int *out) {
  local int tile[64];
  int t = get_local_id(0);
  tile[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[(t + 1) % 64];
})",
    .acceptance =
        "To accept a harmless race, write `// gpuproof: allow race -- REASON` on or above "
        "the line of either access."};

constexpr Topic Divergence = {
    .subject = Check::Divergence,
    .title = "Barrier divergence",
    .oneFault = "divergence",
    .meaning = "The threads that a barrier or collective names do not all reach it together, or "
               "they disagree on arguments that must agree. The kernel may hang, or go on with "
               "accesses unordered.",
    .language = Language::Cuda,
    .example = R"(
// gpuproof: block=64 grid=1
__global__ void reverse(int *data, int n) {
  int t = threadIdx.x;
  if (t < n) {
    int mine = data[t];
    __syncthreads();
    data[n - 1 - t] = mine;
  }
})",
    .remedy = "Threads that skip the branch miss the barrier. Let all reach it, and guard the work "
              "around it instead.",
    .corrected = R"(
// gpuproof: block=64 grid=1
__global__ void reverse(int *data, int n) {
  int t = threadIdx.x;
  int mine = t < n ? data[t] : 0;
  __syncthreads();
  if (t < n) data[n - 1 - t] = mine;
})",
    .acceptance = "In CUDA from sm_70 on, a `return` before a barrier is only a note, unless "
                  "--strict is given. If you rely on other hardware to count an exit as arriving, "
                  "write `// gpuproof: "
                  "allow divergence -- REASON` at the barrier or at the return. No other "
                  "divergence can be allowed."};

constexpr Topic Async = {
    .subject = Check::Async,
    .title = "Misused asynchronous copy",
    .oneFault = "misuse of an asynchronous copy",
    .meaning = "A copy is not waited for in time, an event or an mbarrier is used against its "
               "rules, or a copy has a size, stride or direction that its instruction forbids.",
    .language = Language::OpenCL,
    .example = R"(
// gpuproof: block=64 grid=1
kernel void store(global int *out) {
  local int tile[64];
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  async_work_group_copy(out, tile, 64, 0);
})",
    .remedy = "The kernel may end while the copy is in flight. Wait for each event exactly once.",
    .corrected = R"(
// gpuproof: block=64 grid=1
kernel void store(global int *out) {
  local int tile[64];
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t done = async_work_group_copy(out, tile, 64, 0);
  wait_group_events(1, &done);
})",
    .acceptance = "To accept it, write `// gpuproof: allow async -- REASON` on or above the line "
                  "of the call."};

constexpr Topic Bounds = {
    .subject = Check::Bounds,
    .title = "Index out of bounds",
    .oneFault = "an index out of bounds",
    .meaning = "An access lies outside its array, variable, buffer or image. Each dimension of a "
               "nested array counts. Where a buffer's size is not stated, an access before its "
               "start is a fault, and so is one by a spare thread of a grid that was rounded up.",
    .language = Language::Cuda,
    .example = R"(
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 1 && n <= 1000000
// gpuproof: extent out[n]
__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) out[i] = 0;
})",
    .remedy = "The guard lets one thread too many through.",
    .corrected = R"(
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 1 && n <= 1000000
// gpuproof: extent out[n]
__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 0;
})",
    .acceptance = "If the host rules the index out, say so with `requires` or `assume`. To accept "
                  "it, write `// gpuproof: allow bounds -- REASON` on or above the line."};

constexpr Topic Overflow = {
    .subject = Check::Overflow,
    .title = "Index arithmetic overflows",
    .oneFault = "an overflow of this index",
    .meaning = "Integer arithmetic on the way to an address, or to a test that guards one, "
               "overflows or loses bits in a narrowing, at sizes that are stated. Wrapping that "
               "cannot move an access out of place, as in a hash, is no fault.",
    .language = Language::Cuda,
    .example = R"(
// gpuproof: block=256 grid=65536
// gpuproof: requires columns == 50000
__global__ void clear(float *m, int columns) {
  int row = blockIdx.x;
  m[row * columns + threadIdx.x] = 0;
})",
    .remedy = "From row 42950 on, the product does not fit an `int`. Compute it in 64 bits.",
    .corrected = R"(
// gpuproof: block=256 grid=65536
// gpuproof: requires columns == 50000
__global__ void clear(float *m, int columns) {
  int row = blockIdx.x;
  m[(size_t)row * columns + threadIdx.x] = 0;
})",
    .acceptance = "If such sizes never come together, say so with `requires`. To accept it, write "
                  "`// gpuproof: allow overflow -- REASON` on or above the line."};

constexpr Topic Alignment = {
    .subject = Check::Alignment,
    .title = "Misaligned access",
    .oneFault = "a misaligned access",
    .meaning = "An access, atomic, copy or matrix operation has an address or a pitch that its "
               "type or instruction does not allow. The device stops the kernel, or rounds the "
               "address down.",
    .language = Language::Cuda,
    .example = R"(
// gpuproof: block=32 grid=1
__global__ void heads(const float *rows, float4 *out) {
  out[threadIdx.x] = *(const float4 *)(rows + 33 * threadIdx.x);
})",
    .remedy = "A `float4` needs 16 bytes of alignment, and rows of 33 floats start 132 bytes "
              "apart. Pad them to a multiple of four.",
    .corrected = R"(
// gpuproof: block=32 grid=1
__global__ void heads(const float *rows, float4 *out) {
  out[threadIdx.x] = *(const float4 *)(rows + 36 * threadIdx.x);
})",
    .acceptance = "If your device tolerates it, write `// gpuproof: allow alignment -- REASON` on "
                  "or above the line."};

constexpr Topic Uninitialised = {
    .subject = Check::Uninitialised,
    .title = "Use of an uninitialised value",
    .oneFault = "a use of an uninitialised value",
    .meaning = "A value from shared or private memory that nothing wrote, or from a lane that is "
               "absent or has exited, reaches global memory, an address or a branch. A value that "
               "is read and dropped is no fault.",
    .language = Language::Cuda,
    .example = R"(
// gpuproof: block=64 grid=1
__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t < 60) tile[t] = in[t];
  __syncthreads();
  out[t] = tile[63 - t];
})",
    .remedy = "Nothing writes the last four elements of the tile. Give them a value.",
    .corrected = R"(
// gpuproof: block=64 grid=1
__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = t < 60 ? in[t] : 0;
  __syncthreads();
  out[t] = tile[63 - t];
})",
    .acceptance = "If nobody reads those results, write `// gpuproof: allow uninitialised -- "
                  "REASON` at the read or declaration, or at one use to accept only that."};

constexpr Topic Launch = {
    .subject = Check::Launch,
    .title = "Launch that cannot run as written",
    .oneFault = "a refused launch",
    .meaning = "The device refuses the launch or it runs nothing, at values that are stated, or it "
               "breaks the kernel's directives or attributes.",
    .language = Language::Cuda,
    .example = R"(
__global__ void clear(float *m) {
  m[(blockIdx.y * blockDim.y + threadIdx.y) * 64 + threadIdx.x] = 0;
}
void run(float *m) {
  clear<<<1, dim3(64, 64)>>>(m);
})",
    .remedy = "A block has at most 1024 threads. Use more blocks.",
    .corrected = R"(
__global__ void clear(float *m) {
  m[(blockIdx.y * blockDim.y + threadIdx.y) * 64 + threadIdx.x] = 0;
}
void run(float *m) {
  clear<<<dim3(1, 4), dim3(64, 16)>>>(m);
})",
    .acceptance = "If the launch is meant to fail, write `// gpuproof: allow launch -- REASON` on "
                  "or above its line."};

constexpr Topic Assertion = {
    .subject = Check::Assertion,
    .title = "Failed assertion",
    .oneFault = "a failure of this assertion",
    .meaning = "An `assert`, an `__assert` or an `assert` directive is false in some run.",
    .language = Language::OpenCL,
    .example = R"(
// gpuproof: block=64 grid=1
kernel void mirror(global int *out) {
  int t = get_local_id(0), other = 64 - t;
  // gpuproof: assert other < 64
  out[other] = t;
})",
    .remedy = "The witness gives a thread and arguments for which it is false. Correct the code or "
              "the assertion, or rule those arguments out with `requires`.",
    .corrected = R"(
// gpuproof: block=64 grid=1
kernel void mirror(global int *out) {
  int t = get_local_id(0), other = 63 - t;
  // gpuproof: assert other < 64
  out[other] = t;
})",
    .acceptance = "To accept it, write `// gpuproof: allow assertion -- REASON` on or above the "
                  "line of the assertion."};

constexpr Topic Coverage = {
    .subject = Check::Coverage,
    .title = "Element not written exactly once",
    .oneFault = "an element that is not written exactly once",
    .meaning = "An element of a buffer that a `covers` directive names is written by no thread, or "
               "more than once.",
    .language = Language::OpenCL,
    .example = R"(
// gpuproof: block=64 grid=1
// gpuproof: extent out[128]
// gpuproof: covers out
kernel void fill(global int *out) {
  int t = get_local_id(0);
  out[2 * t] = t;
})",
    .remedy = "No thread writes the odd elements.",
    .corrected = R"(
// gpuproof: block=64 grid=1
// gpuproof: extent out[128]
// gpuproof: covers out
kernel void fill(global int *out) {
  int t = get_local_id(0);
  out[2 * t] = t;
  out[2 * t + 1] = t;
})",
    .acceptance = "If gaps or repeated writes are meant, remove the `covers` directive."};

constexpr llvm::StringLiteral OpaqueCall = R"(
__device__ void publish(int *slot);
__global__ void announce(int *out) {
  publish(out + blockIdx.x * blockDim.x + threadIdx.x);
})";

constexpr llvm::StringLiteral VisibleCall = R"(
__device__ void publish(int *slot) { *slot = 1; }
__global__ void announce(int *out) {
  publish(out + blockIdx.x * blockDim.x + threadIdx.x);
})";

constexpr Topic Unsupported = {
    .subject = Incompleteness::Unsupported,
    .title = "Construct that is not modelled",
    .meaning = "The kernel can reach something whose effect gpuproof does not know, such as a "
               "function with no body. This is no fault, but the kernel cannot be proved.",
    .language = Language::Cuda,
    .example = OpaqueCall,
    .remedy = "Show gpuproof the definition, or use `requires` to make the construct unreachable.",
    .corrected = VisibleCall,
    .acceptance =
        "It cannot be allowed. With `--fail-on bug`, or once a baseline lists the kernel, "
        "it does not fail the run."};

constexpr Topic Limit = {
    .subject = Incompleteness::Limit,
    .title = "Limit of the verifier",
    .meaning = "gpuproof ran out of time or memory, or the kernel has no complete run to prove "
               "anything about. This is no fault, but the kernel is not proved.",
    .language = Language::OpenCL,
    .example = R"(
// gpuproof: block=64 grid=1
kernel void number(global int *out) {
  int t = get_local_id(0);
  // gpuproof: assume t > 64
  out[t] = t;
})",
    .remedy = "Here every run breaks the assumption. Where time runs out instead, state the launch "
              "and bound the arguments, or raise `--timeout`.",
    .corrected = R"(
// gpuproof: block=64 grid=1
kernel void number(global int *out) {
  int t = get_local_id(0);
  // gpuproof: assume t < 64
  out[t] = t;
})",
    .acceptance = Unsupported.acceptance};

constexpr Topic Proved = {
    .subject = Verdict::Proved,
    .title = "No run has a fault",
    .meaning = "No run that meets the listed assumptions has a fault, for any input and any "
               "schedule. The exit status is 0.",
    .language = Language::OpenCL,
    .example = R"(
kernel void twice(global const int *in, global int *out) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
})",
    .acceptance = "Read the assumptions, since the proof says nothing of a run that breaks one. "
                  "Here `in` and `out` must not overlap."};

constexpr Topic Bug = {
    .subject = Verdict::Bug,
    .title = "A run has a fault",
    .meaning = "gpuproof ran the kernel on the launch and input that it prints as the witness, and "
               "saw the fault. The exit status is 1.",
    .language = Language::Cuda,
    .example = R"(
// gpuproof: block=64 grid=any
__global__ void count(int *total) {
  *total += 1;
})",
    .remedy =
        "Each finding ends with its kind, which has an explanation of its own. This is a race.",
    .corrected = R"(
// gpuproof: block=64 grid=any
__global__ void count(int *total) {
  atomicAdd(total, 1);
})",
    .acceptance = "If the witness cannot occur, rule it out with `// gpuproof: requires ...`. An "
                  "`allow` directive accepts one finding, and `--write-baseline` all of today's."};

constexpr Topic Conditional = {
    .subject = Verdict::Conditional,
    .title = "Proved under a condition that you did not state",
    .meaning = "The kernel is wrong only for a launch or argument that is probably never passed, "
               "and is proved for the others. The exit status is 3.",
    .language = Language::Cuda,
    .example = R"(
__global__ void stage(const int *in) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
})",
    .remedy = "Check that the host meets the printed condition, and paste it above the kernel.",
    .corrected = R"(
// gpuproof: requires blockDim.x <= 64
__global__ void stage(const int *in) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
})",
    .acceptance =
        "With `--fail-on bug`, or once a baseline lists the kernel, it does not fail the run."};

constexpr Topic Unknown = {
    .subject = Verdict::Unknown,
    .title = "Neither proved nor shown to have a fault",
    .meaning = "gpuproof met a limit or something that it does not model, or could neither rule "
               "out a fault nor find a run that shows it. The exit status is 3.",
    .language = Language::Cuda,
    .example = OpaqueCall,
    .remedy = "A warning says where and why, and what would help. Here a definition is missing.",
    .corrected = VisibleCall,
    .acceptance = Conditional.acceptance};

constexpr std::array All = {
#define GPUPROOF_CHECK(Name, ...) Name,
#include "ir/Checks.def"
    Unsupported, Limit, Proved, Bug, Conditional, Unknown};

} // namespace topic
} // namespace

llvm::ArrayRef<Topic> topics() { return topic::All; }

const Topic &topicOf(const result::FindingKind &kind) {
  return *std::ranges::find(topic::All, decltype(Topic::subject)(kind), &Topic::subject);
}

} // namespace gpuproof::report
