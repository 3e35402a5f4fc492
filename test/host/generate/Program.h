// A generated program, as lines of text.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <string>
#include <vector>

namespace gpuproof::host_campaign {

/// They are not indented. A block starts after a line that ends with a brace, and ends at one that
/// starts with a brace.
using Lines = std::vector<std::string>;

/// In an order in which they can also be joined into one.
enum class File : uint8_t { Header, C, Kernels, MainCuda, MainCpp };

const char *nameOf(File file);
constexpr bool isCuda(File file) { return file == File::Kernels || file == File::MainCuda; }

struct Run {
  /// For `rand`, and for what the device chooses.
  unsigned seed;
  std::vector<std::string> arguments;
};

struct Program {
  std::map<File, Lines> files;
  /// With template arguments.
  std::vector<std::string> kernels;
  /// Those of the device.
  std::vector<std::string> variables;
  /// Names with internal linkage that several files define.
  std::vector<std::string> reusedNames;
  std::vector<Run> runs;
  /// Whether all runs do the same.
  bool isConstant = false;
  std::vector<std::string> features;
};

/// By how much the line changes the depth of blocks.
int nestingOf(llvm::StringRef line);

std::string print(const Lines &lines);
/// All files, each under its name.
std::string print(const Program &program);
/// One file of plain C++ with all the programs, for the logging runtime.
std::string printNative(llvm::ArrayRef<Program> programs);

} // namespace gpuproof::host_campaign
