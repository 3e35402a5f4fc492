#include "host/models/LibraryCall.h"

namespace gpuproof::host {
namespace {

const Record::Field *fieldOf(const std::optional<Structure> &outer, llvm::StringRef name) {
  if (!outer)
    return nullptr;
  const auto found = std::ranges::find(outer->record->fields, name, &Record::Field::name);
  return found != outer->record->fields.end() ? &*found : nullptr;
}

} // namespace

Term LibraryCall::value(size_t index) {
  const Argument &argument = (*this)[index];
  return argument.passing != Argument::Passing::Scalar && argument.type.width != 0
             ? memory.load(raw(index), argument.type.width)
             : raw(index);
}

bool LibraryCall::isInteger(size_t index) const {
  return index < count() && (*this)[index].type.width != 0 &&
         (*this)[index].type.kind <= ScalarType::Kind::Signed;
}

Term LibraryCall::integer(size_t index, unsigned width) {
  return isInteger(index) ? terms.resize(value(index), width,
                                         (*this)[index].type.kind == ScalarType::Kind::Signed)
                          : terms.lost(width, site());
}

const Record *LibraryCall::recordOf(std::optional<RecordId> id) const {
  return id ? &invocation.module->records[*id] : nullptr;
}

bool LibraryCall::isOfClass(size_t index, llvm::StringRef name) const {
  const Record *record = index < count() ? recordOf((*this)[index].record) : nullptr;
  return record != nullptr && record->name == name;
}

std::optional<Structure> LibraryCall::structure(size_t index) {
  const Record *record = recordOf((*this)[index].record);
  return record != nullptr ? std::optional(Structure{value(index), record}) : std::nullopt;
}

std::optional<Term> LibraryCall::addressOf(const std::optional<Structure> &outer,
                                           llvm::StringRef name) {
  const Record::Field *field = fieldOf(outer, name);
  if (!outer || field == nullptr)
    return std::nullopt;
  return terms.offset(outer->address, static_cast<int64_t>(field->offset));
}

std::optional<Structure> LibraryCall::structure(const std::optional<Structure> &outer,
                                                llvm::StringRef name) {
  const Record::Field *field = fieldOf(outer, name);
  const std::optional<Term> address = addressOf(outer, name);
  if (!address || !field->record)
    return std::nullopt;
  return Structure{field->type.width != 0 ? memory.load(*address, ir::PointerWidth) : *address,
                   recordOf(field->record)};
}

Term LibraryCall::member(const std::optional<Structure> &outer, llvm::StringRef name,
                         unsigned width) {
  const Record::Field *field = fieldOf(outer, name);
  const std::optional<Term> address = addressOf(outer, name);
  if (!address || field->type.width == 0)
    return terms.lost(width, site());
  return terms.resize(memory.load(*address, field->type.width), width,
                      field->type.kind == ScalarType::Kind::Signed);
}

Term LibraryCall::lostResult() {
  if (invocation.resultAddress)
    memory.forget(*invocation.resultAddress, invocation.resultBytes, site());
  return terms.lost(std::max(invocation.result.width, 1U), site());
}

Term LibraryCall::returnPointer(Term pointer) {
  if (invocation.resultAddress) {
    lostResult();
    memory.store(*invocation.resultAddress, pointer);
  }
  return pointer;
}

void LibraryCall::run(SymbolId function, llvm::ArrayRef<Term> arguments) {
  machine.invoke(machine.addressOf({callee.unit, function}),
                 {.values = llvm::SmallVector<Term>(arguments)});
}

void LibraryCall::runCallbacks() {
  for (const SymbolId callback : function.callbacks)
    memory.escape(machine.addressOf({callee.unit, callback}));
  if (!function.callbacks.empty())
    machine.runUnknownLibrary(site());
}

std::optional<Term> doNothing(LibraryCall &call) { return call.lostResult(); }

} // namespace gpuproof::host
