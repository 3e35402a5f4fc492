// The numbers are from the SPIR-V Specification: "Physical Layout of a SPIR-V Module and
// Instruction" and "Binary Form".
#include "frontend/module/Spirv.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

#include <set>

namespace gpuproof::frontend {
namespace {

constexpr uint32_t SpirvMagic = 0x07230203;
constexpr size_t HeaderWords = 5;

enum SpirvOpcode : uint8_t {
  OpMemoryModel = 14,
  OpEntryPoint = 15,
  OpFunction = 54,
  OpFunctionEnd = 56,
  OpFunctionCall = 57,
  OpDecorate = 71,
};
constexpr uint32_t OpenClMemoryModel = 2;
constexpr uint32_t KernelExecutionModel = 6;
constexpr uint32_t LogicalAddressing = 0;
constexpr uint32_t SpecIdDecoration = 1;

/// The words of an instruction, the first of which holds its length and its opcode.
struct SpirvInstruction {
  llvm::ArrayRef<uint32_t> words;

  uint16_t opcode() const { return words[0] & 0xffff; }
  bool is(SpirvOpcode wanted, size_t operands) const {
    return opcode() == wanted && words.size() > operands;
  }
};

llvm::Error brokenSpirv(const llvm::Twine &why) {
  return llvm::createStringError("the SPIR-V module is broken: " + why);
}

llvm::Expected<std::vector<SpirvInstruction>> splitWords(llvm::ArrayRef<uint32_t> words) {
  std::vector<SpirvInstruction> instructions;
  for (size_t at = HeaderWords; at < words.size();) {
    const size_t length = words[at] >> 16;
    if (length == 0 || length > words.size() - at)
      return brokenSpirv("the instruction at byte " + llvm::Twine(at * sizeof(uint32_t)) +
                         (length == 0 ? " has no length" : " is cut off"));
    instructions.push_back({words.slice(at, length)});
    at += length;
  }
  return instructions;
}

llvm::Error checkEnvironment(llvm::ArrayRef<SpirvInstruction> instructions) {
  const auto *model =
      llvm::find_if(instructions, [](const auto &each) { return each.is(OpMemoryModel, 2); });
  if (model == instructions.end())
    return brokenSpirv("it has no memory model");
  const bool hasShader = llvm::any_of(instructions, [](const SpirvInstruction &each) {
    return each.is(OpEntryPoint, 1) && each.words[1] != KernelExecutionModel;
  });
  if (hasShader || model->words[1] == LogicalAddressing || model->words[2] != OpenClMemoryModel)
    return llvm::createStringError("this SPIR-V module holds shaders, for Vulkan or OpenGL: only "
                                   "kernels for OpenCL can be verified");
  return llvm::Error::success();
}

/// The translator would take a module that ends early for one with fewer kernels.
llvm::Error checkFunctions(llvm::ArrayRef<SpirvInstruction> instructions) {
  std::set<uint32_t> needed;
  std::set<uint32_t> defined;
  size_t ends = 0;
  for (const SpirvInstruction &each : instructions) {
    if (each.is(OpEntryPoint, 2))
      needed.insert(each.words[2]);
    else if (each.is(OpFunctionCall, 3))
      needed.insert(each.words[3]);
    else if (each.is(OpFunction, 2))
      defined.insert(each.words[2]);
    else if (each.is(OpFunctionEnd, 0))
      ++ends;
  }
  if (ends != defined.size() || !std::ranges::includes(defined, needed))
    return brokenSpirv("a function is missing or cut off");
  return llvm::Error::success();
}

std::vector<uint32_t> specIdsOf(llvm::ArrayRef<SpirvInstruction> instructions) {
  std::vector<uint32_t> ids;
  for (const SpirvInstruction &each : instructions)
    if (each.is(OpDecorate, 3) && each.words[2] == SpecIdDecoration)
      ids.push_back(each.words[3]);
  return ids;
}

} // namespace

bool isSpirv(llvm::StringRef bytes) {
  return bytes.size() >= sizeof(uint32_t) &&
         (llvm::support::endian::read32le(bytes.data()) == SpirvMagic ||
          llvm::support::endian::read32be(bytes.data()) == SpirvMagic);
}

llvm::Expected<SpirvBinary> checkSpirv(llvm::StringRef bytes) {
  if (!isSpirv(bytes))
    return llvm::createStringError("the file is no SPIR-V binary: it lacks the magic number");
  if (bytes.size() % sizeof(uint32_t) != 0 || bytes.size() < HeaderWords * sizeof(uint32_t))
    return brokenSpirv("it is cut off");
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != SpirvMagic)
    for (uint32_t &word : words)
      word = llvm::byteswap(word);

  auto instructions = splitWords(words);
  if (!instructions)
    return instructions.takeError();
  for (const auto check : {checkEnvironment, checkFunctions})
    if (llvm::Error error = check(*instructions))
      return error;
  return SpirvBinary{{reinterpret_cast<const char *>(words.data()), bytes.size()},
                     specIdsOf(*instructions)};
}

} // namespace gpuproof::frontend
