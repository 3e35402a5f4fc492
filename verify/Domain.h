// The launches and arguments that a verdict is about.
#pragma once

#include "prover/trace/Launch.h"
#include "verify/Verify.h"

namespace gpuproof::verify {

/// From the options, else from the directives, else from the default assumptions.
std::variant<prover::Domain, InputError> chooseDomain(const ir::Kernel &kernel,
                                                      const Options &options);

/// Such as "blocks of 16x16 threads, any number of blocks".
std::string describeLaunch(const prover::Domain &domain);

} // namespace gpuproof::verify
