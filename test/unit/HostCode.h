// Puts into words what is read from host code, one line for each launch.
#pragma once

#include "frontend/Frontend.h"

namespace gpuproof::test {

using Launches = std::vector<std::string>;
/// Names and texts.
using Sources = std::vector<std::pair<std::string, std::string>>;

inline constexpr const char *Declarations = R"(
#include <initializer_list>
__global__ void k(int *out, int n) {
  if (blockIdx.x * blockDim.x + threadIdx.x < n) out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
int other();
void change(int *), changeReference(int &), inspect(const int &);
)";

/// A launch of one block, of whose size nothing is known.
inline constexpr const char *Open = "1, any";

/// The files are read together.
std::vector<frontend::Translation> translateTexts(const Sources &sources,
                                                  frontend::Options options = {});

/// Each line has a grid, a block and facts. Most launches pass no buffer.
Launches launchesIn(const Sources &sources, const frontend::Options &options = {});
Launches launchesIn(const std::string &text, const frontend::Options &options = {});

/// The launches of `k`, joined by bars.
std::string read(const std::string &host, const frontend::Options &options = {});
/// The body is that of a function which other files may call.
std::string readBody(const std::string &body, const frontend::Options &options = {});
/// What the block is after `code`, which follows `int b = 64;`.
std::string blockAfter(const std::string &code, const std::string &before = "");

} // namespace gpuproof::test
