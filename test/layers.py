"""No file includes a header of a layer that its own does not stand on.

The table is the architecture. docs/internals/architecture.md says what each folder is for.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each library, with those that it stands on directly. It may use what they stand on, too.
LIBRARIES = {
    "support": [],
    "recording": ["support"],
    "layer": ["recording"],
    "recorder": ["recording"],
    "ir": ["support"],
    "analysis": ["ir"],
    "query": ["analysis"],
    "result": ["ir"],
    "host": ["query", "recording"],
    "frontend": ["host"],
    "smt": ["support"],
    "prover": ["analysis", "smt", "result"],
    "interpreter": ["ir", "result"],
    "verify": ["query", "prover", "interpreter"],
    "report": ["result"],
    "engine": ["frontend", "verify", "report"],
    "project": ["engine"],
    "fix": ["engine"],
    "lsp": ["project", "fix"],
    "driver": ["lsp", "recorder"],
}

# The folders within a library, each of which may use those before it. The headers at the top of a
# library are its interface, and open to all of them.
FOLDERS = {
    "ir": ["transforms", "text"],
    "host": ["term", "link", "state", "models", "interpret", "specify", "recorded"],
    "frontend": [
        "headers",
        "outline",
        "invocation",
        "builtins",
        "ptx",
        "lower",
        "syntax",
        "directives",
        "recovery",
        "host",
        "clang",
        "module",
    ],
    "smt": ["term", "solver"],
    "prover": ["trace", "value", "obligation", "memory", "order", "lemmas", "checks", "encode"],
    "interpreter": ["state", "monitors", "machine", "sync", "schedule"],
    "verify": ["witness", "findings", "refinement", "needs", "conditions", "launch"],
    "report": ["messages", "baseline", "html", "formats"],
}

# Others' libraries that only some layers may see.
OWNERS = {"clang/": ["frontend", "engine", "lsp"], "llvm/IR/": ["frontend"], "z3": ["smt/solver/Z3Backend.cpp"]}


def below(library):
    return {library}.union(*map(below, LIBRARIES[library]))


def is_allowed(source, header):
    for prefix, owners in OWNERS.items():
        if str(header).startswith(prefix):
            return any(source.is_relative_to(owner) for owner in owners)
    library = header.parts[0]
    if library not in LIBRARIES:
        return library != "test"
    if library != source.parts[0]:
        return library in below(source.parts[0])
    if len(header.parts) == 2 or len(source.parts) == 2:
        return True
    return FOLDERS[library].index(header.parts[1]) <= FOLDERS[library].index(source.parts[1])


def main():
    assert not is_allowed(Path("report/Report.cpp"), Path("verify/Verify.h"))
    assert not is_allowed(Path("smt/term/Term.cpp"), Path("smt/solver/Solver.h"))
    paths = (path.relative_to(ROOT) for library in LIBRARIES for path in sorted((ROOT / library).rglob("*")))
    sources = [p for p in paths if p.suffix in (".h", ".cpp", ".def") and not p.is_relative_to("frontend/headers")]
    wrong = [
        f"{source} may not include {header}"
        for source in sources
        for header in re.findall(r'^#include [<"](.*)[>"]', (ROOT / source).read_text(), re.MULTILINE)
        if not is_allowed(source, Path(header))
    ]
    print("\n".join([*wrong, f"{len(sources)} files"]))
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
