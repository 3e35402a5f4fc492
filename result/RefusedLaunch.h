// What is wrong with a launch.
#pragma once

namespace gpuproof::result {

/// The primary site is the launch. It has no witness.
struct RefusedLaunch {};

} // namespace gpuproof::result
