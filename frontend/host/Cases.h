// Splits a launch whose sizes or arguments are chosen among constants.
#pragma once

#include "frontend/host/HostCode.h"

namespace gpuproof::frontend::host {

/// Launches that together cover `launch`, each simplified by its own conditions. None if those
/// contradict each other.
std::vector<Launch> casesOf(Terms &terms, const Launch &launch);

} // namespace gpuproof::frontend::host
