// Turns directives into calls by adding tokens to the stream that Clang parses.
#pragma once

#include "frontend/syntax/Compilation.h"

namespace clang {
class CommentHandler;
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

class TokenLog;

/// Fills in the directives and suppressions of `compilation` as the file is parsed, and adds to its
/// errors and to `log`. The result must live until then.
std::unique_ptr<clang::CommentHandler> injectDirectives(clang::Preprocessor &preprocessor,
                                                        const Options &options, TokenLog &log,
                                                        Compilation &compilation);

} // namespace gpuproof::frontend
