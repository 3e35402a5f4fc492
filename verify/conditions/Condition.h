// Turns the conditions that the verifier proposes into assumptions and directives.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

using ir::Addend;
using ir::Condition;
using ir::Conditions;
using ir::FlagCase;
using ir::Quantity;

Condition onBlock(size_t axis, Condition::Relation relation,
                  std::optional<int64_t> bound = std::nullopt);

std::vector<query::Assumption> toAssumptions(const ir::Kernel &kernel,
                                             llvm::ArrayRef<Condition> conditions);

/// The task with the conditions as inferred assumptions of its query.
Task assuming(Task task, llvm::ArrayRef<Condition> conditions);

/// Whether the launch and arguments of `scenario` show that it meets the conditions.
bool areMet(const Task &task, llvm::ArrayRef<Condition> conditions,
            const interpreter::Scenario &scenario);

/// The directives that state the conditions, such as `block=16,16` or `requires pitch >= width`.
std::vector<std::string> toDirectives(const Task &task, Conditions conditions);

} // namespace gpuproof::verify
