// The launches and arguments that a verdict is about.
#pragma once

#include "prover/trace/Launch.h"
#include "verify/Verify.h"

namespace gpuproof::verify {

/// From the query's sizes. An axis that they leave out has size 1 unless `kernel`, which is the
/// specialized one, reads it.
std::variant<prover::Domain, InputError> chooseDomain(const ir::Kernel &kernel,
                                                      const query::Query &query);

result::Launch launchOf(const prover::Domain &domain);

} // namespace gpuproof::verify
