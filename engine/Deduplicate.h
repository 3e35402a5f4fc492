// Keeps what several files have in common, by way of a header, from being said several times.
#pragma once

#include "report/Report.h"

namespace gpuproof::engine {

/// Leaves each verdict, error and warning in the first report that has it. A verdict that several
/// targets share names them all.
void deduplicate(std::vector<report::Report> &reports);

} // namespace gpuproof::engine
