#include "test/differential/judge/Oclgrind.h"

#include "test/differential/Files.h"
#include "test/differential/judge/Runs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

namespace gpuproof::differential {
namespace {

using llvm::formatv;
using llvm::StringRef;

constexpr uint64_t MaxSteps = 100'000;
constexpr int64_t MaxBufferBytes = 1 << 15;
constexpr unsigned MaxSeconds = 30;

/// The names of the kernel's parameters, in their order, from its one line of signature.
std::vector<std::string> parameterNames(StringRef text) {
  std::vector<std::string> names;
  for (const StringRef declaration :
       llvm::split(text.split("generated(").second.split(')').first, ','))
    if (!declaration.empty())
      names.emplace_back(declaration.substr(declaration.find_last_of(" *") + 1));
  return names;
}

std::optional<ir::ObjectId> objectCalled(const ir::Kernel &kernel, StringRef name) {
  for (const ir::ObjectId id : kernel.objects.ids())
    if (kernel.objects[id].name == name)
      return id;
  return std::nullopt;
}

/// Empty if the buffer cannot be given to Oclgrind.
std::optional<std::string> bufferArgument(const interpreter::Contents &contents, bool isShared) {
  const auto &bytes = contents.bytes;
  if (!contents.size && (isShared || (!bytes.empty() && bytes.begin()->first < 0)))
    return std::nullopt;
  const int64_t size = contents.size.value_or(bytes.empty() ? 1 : bytes.rbegin()->first + 1);
  if (size == 0 || size > MaxBufferBytes)
    return std::nullopt;
  std::string text = formatv("<size={0}{1}>", size, isShared ? "" : " uchar dump");
  for (int64_t offset = 0; offset < size && !isShared; ++offset) {
    const auto byte = bytes.find(offset);
    text += " " + std::to_string(byte == bytes.end() ? 0 : byte->second.atLaunch.value_or(0));
  }
  return text;
}

/// The file that tells Oclgrind what to run.
std::optional<std::string> simulation(const ir::Kernel &kernel, const std::string &source,
                                      const interpreter::Scenario &scenario,
                                      const interpreter::Outcome &outcome) {
  const interpreter::Triple &block = scenario.blockSize;
  const interpreter::Triple &grid = scenario.gridSize;
  std::string text =
      formatv("{0}\n{1}\n{2} {3} {4}\n{5} {6} {7}\n", source, kernel.name, block[0] * grid[0],
              block[1] * grid[1], block[2] * grid[2], block[0], block[1], block[2]);
  for (const std::string &name : parameterNames(readFile(source))) {
    if (const std::optional<ir::ObjectId> object = objectCalled(kernel, name)) {
      const std::optional<std::string> buffer = bufferArgument(
          outcome.memory[*object], kernel.objects[*object].space == ir::Space::Shared);
      if (!buffer)
        return std::nullopt;
      text += *buffer;
    }
    for (auto [parameter, bits] : llvm::zip_equal(kernel.parameters, scenario.arguments))
      if (parameter.name == name) {
        text += formatv("<size={0} uchar>", parameter.width / 8);
        for (unsigned shift = 0; shift < parameter.width; shift += 8)
          text += " " + std::to_string(bits >> shift & 0xFF);
      }
    text += "\n";
  }
  return text;
}

std::vector<ir::Check> faultsIn(StringRef log) {
  constexpr auto Phrases = std::to_array<std::pair<const char *, ir::Check>>(
      {{"data race at", ir::Check::Race},
       {"Work-group divergence detected", ir::Check::Divergence},
       {"Invalid read of size", ir::Check::Bounds},
       {"Invalid write of size", ir::Check::Bounds},
       {"exceeds static array size", ir::Check::Bounds}});
  std::vector<ir::Check> checks;
  for (const auto &[phrase, check] : Phrases)
    if (log.contains(phrase))
      checks.push_back(check);
  return checks;
}

/// Reads lines such as `out[3] = 7`.
void compareBuffers(const ir::Kernel &kernel, const interpreter::Outcome &outcome, StringRef dump,
                    Comparison &comparison) {
  for (const StringRef line : llvm::split(dump, '\n')) {
    auto [name, rest] = line.trim().split('[');
    int64_t offset = 0;
    unsigned value = 0;
    if (rest.consumeInteger(10, offset) || !rest.consume_front("] = ") ||
        rest.getAsInteger(10, value))
      continue;
    const auto &bytes = outcome.memory[*objectCalled(kernel, name)].bytes;
    const auto byte = bytes.find(offset);
    const std::optional<uint8_t> ours = byte == bytes.end() ? 0 : byte->second.atEnd;
    comparison.bytes += ours && byte != bytes.end() ? 1 : 0;
    if (ours && *ours != value) {
      comparison.disagreement = formatv("byte {0} of '{1}' ends as {2}, and in Oclgrind as {3}",
                                        offset, name, unsigned{*ours}, value);
      return;
    }
  }
}

/// Oclgrind tells barriers apart by their instruction, and not by the iteration.
bool isBeyondOclgrind(const interpreter::Fault &fault) {
  if (checkOf(fault) == ir::Check::Overflow || checkOf(fault) == ir::Check::Alignment)
    return true;
  const auto *divergence = std::get_if<interpreter::Divergence>(&fault);
  return divergence != nullptr && divergence->otherStep &&
         divergence->otherStep->instruction == divergence->arrived.instruction;
}

} // namespace

std::optional<Comparison> compareWithOclgrind(const ir::Kernel &kernel, const std::string &source,
                                              interpreter::Scenario scenario, bool strict) {
  if (kernel.target.language != ir::Language::OpenCL ||
      llvm::any_of(kernel.values, [](const auto &each) {
        return each.opcode == ir::Opcode::WorkGroupCopy ||
               each.opcode == ir::Opcode::WaitGroupEvents || each.opcode == ir::Opcode::Halo;
      }))
    return std::nullopt;
  // Oclgrind runs blocks and threads in their order, which decides who gets which ticket.
  scenario.focus.clear();
  scenario.interleaves = false;
  scenario.fillsUnset = false;
  interpreter::Outcome outcome = interpreter::run(
      wrapping(kernel), scenario, {.strict = strict, .steps = MaxSteps, .keepsMemory = true});
  if (outcome.obstacle || llvm::any_of(outcome.faults, isBeyondOclgrind))
    return std::nullopt;
  llvm::erase_if(outcome.faults, [](const interpreter::Fault &fault) {
    using enum ir::Check;
    return llvm::is_contained({Assertion, Coverage, Uninitialised}, checkOf(fault));
  });
  const std::optional<std::string> description = simulation(kernel, source, scenario, outcome);
  if (!description)
    return std::nullopt;

  const std::string input = source + ".sim";
  const std::string dump = source + ".out";
  const std::string log = source + ".log";
  writeFile(input, *description);
  writeFile(dump, "");
  writeFile(log, "");
  std::vector<StringRef> arguments = {
      OclgrindProgram,   "--data-races", "--num-threads", "1", "--build-options",
      "-cl-opt-disable", input};
  if (strict)
    arguments.emplace_back("--uniform-writes");
  const int status = llvm::sys::ExecuteAndWait(*llvm::sys::findProgramByName(OclgrindProgram),
                                               arguments, {}, {"", dump, log}, MaxSeconds);
  const std::string reports = readFile(log);
  Comparison comparison{faultsIn(reports)};
  const std::string firstReport = StringRef(reports).trim().split('\n').first.str();
  if (!outcome.faults.empty()) {
    // What follows the first fault is undefined, so the two need agree on no more.
    if (!llvm::is_contained(comparison.faults, checkOf(outcome.faults.front())))
      comparison.disagreement = "Oclgrind misses: " + describe(kernel, outcome.faults.front());
  } else if (status != 0 || !comparison.faults.empty()) {
    comparison.disagreement = formatv("Oclgrind alone ends with {0}: {1}", status, firstReport);
  } else {
    compareBuffers(kernel, outcome, readFile(dump), comparison);
  }
  return comparison;
}

} // namespace gpuproof::differential
