// Looks for a model with small numbers by trial, which is how most faults can be shown.
#pragma once

#include "smt/solver/Model.h"
#include "support/Limits.h"

namespace gpuproof::smt {

/// Takes a few milliseconds at most, and gives the same result in every run.
std::optional<Model> searchNearZero(Term formula, const Limits &limits = {});

} // namespace gpuproof::smt
