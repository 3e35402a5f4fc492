// The launches and arguments that a verdict is about.
#pragma once

#include "prover/trace/Launch.h"
#include "verify/Verify.h"

namespace gpuproof::verify {

/// Whether the kernel reads one of the values, along that axis if one is given.
bool reads(const ir::Kernel &kernel, std::initializer_list<ir::LaunchValue> values,
           std::optional<size_t> axis = std::nullopt);

/// Whether the kernel can tell one thread of its launch from another.
bool readsIndex(const ir::Kernel &kernel);

/// From the query's sizes. An axis that they leave out has size 1 unless `kernel`, which is the
/// specialized one, reads it. If nothing is given and it reads no index, x has any size.
std::variant<prover::Domain, InputError> chooseDomain(const ir::Kernel &kernel,
                                                      const query::Query &query);

result::Launch launchOf(const prover::Domain &domain);

} // namespace gpuproof::verify
