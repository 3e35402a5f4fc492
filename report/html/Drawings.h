// The pictures of a finding.
#pragma once

#include "report/Excerpt.h"
#include "report/html/Markup.h"
#include "report/messages/Findings.h"

namespace gpuproof::report::html {

/// The source around the finding, with each call unfolded under its line, and beside it a lane for
/// each thread of the witness. The listing opens at `start`, such as the kernel's first line.
Markup drawTimeline(const result::Finding &finding, const Description &description,
                    const Position &start, SourceFiles &sources);

/// The element that the finding is about among its neighbours, and the threads that touch it.
/// Empty if there is no such element.
Markup drawCells(const result::Finding &finding);

/// "thread (1,0,0)", or "async copy" if that is what acts in the thread's name.
std::string actorOf(const result::Finding &finding, size_t thread);

/// "reads", "waits at this barrier".
llvm::StringRef verbOf(const result::Finding &finding, const result::Step &step);

/// The CSS class that gives a thread its colour.
const char *colorOf(size_t thread);

} // namespace gpuproof::report::html
