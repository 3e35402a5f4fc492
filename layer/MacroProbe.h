// Finds out what a device's compiler defines. No query tells, so a kernel of ours spells it out.
#pragma once

#include "layer/Queries.h"

#include <set>

namespace gpuproof::layer {

/// The text of each of the names that is a macro under the options. Empty if the kernel could not
/// be built, or did not end in time. It has its own queue, and leaves nothing behind in the
/// context.
std::optional<recording::Macros> probeMacros(const Dispatch &cl, cl_context context,
                                             cl_device_id device, const std::string &options,
                                             const std::set<std::string> &names);

/// Whether the text of a macro means the same to any compiler: it is an integer, or empty. Others
/// may name the insides of the driver.
bool isPortable(std::string_view text);

} // namespace gpuproof::layer
