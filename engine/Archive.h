// Turns kernels and verdicts into bytes and back, for workers and for the cache.
#pragma once

#include "frontend/Frontend.h"
#include "host/Launches.h"
#include "verify/Verify.h"

namespace gpuproof::engine {

using Answer = std::variant<result::Result, result::InputError>;

std::string pack(const frontend::Translation &translation);
std::string pack(const host::Reading &reading);
std::string pack(const Answer &answer);
/// Equal bytes are the same question to the verifier.
std::string pack(const query::Query &query, const verify::Options &options);

/// The bytes must be what this build packed.
frontend::Translation unpackTranslation(const std::string &bytes);
host::Reading unpackReading(const std::string &bytes);
Answer unpackAnswer(const std::string &bytes);

} // namespace gpuproof::engine
