#include "verify/conditions/IndexBuffers.h"

#include "smt/term/Polynomial.h"
#include "verify/conditions/Strides.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;
using Relation = Condition::Relation;
namespace tag = prover::tag;

/// An element of an index buffer, and what a sum has it times.
struct LoadedIndex {
  ir::ObjectId buffer;
  Term element;
  Term stride;
  /// The other terms of the sum.
  Term rest;
};

/// What went through a mask or a remainder is a key, whose values are meant to repeat.
std::optional<LoadedIndex> loadedIndexIn(const EncodedKernel &encoded, const OpenInputs &inputs,
                                         Term sum) {
  const ir::Kernel &kernel = encoded.kernel;
  for (const smt::Monomial &monomial : Polynomial(sum).monomials)
    for (const Term factor : factorsOf(monomial.term)) {
      const auto found = encoded.trace->contents.find(factor->symbol);
      if (found == encoded.trace->contents.end())
        continue;
      const auto [object, bytes, isAtLaunch] = found->second;
      if (!isAtLaunch || !inputs.isIndexBuffer(object) ||
          kernel.types[kernel.types[kernel.objects[object].type].element].bytes != bytes)
        continue;
      const auto [stride, rest] = divideByForm(sum, factor);
      return LoadedIndex{object, factor, stride, rest};
    }
  return std::nullopt;
}

/// The values of the element that the guard turns away, as it would padding.
std::optional<ir::Padding> paddingIn(Term guard, Term element) {
  for (const Term test : conjunctsOf(guard)) {
    if (!test.isLiteral() || test[0] != element)
      continue;
    if (test.is(Kind::AtLeast))
      return {{ir::Padding::Kind::Below, static_cast<int64_t>(test->value)}};
    if (test.is(Kind::NotEqual))
      return {{ir::Padding::Kind::Equal, static_cast<int64_t>(test->value)}};
    if (test.is(Kind::AtMost) && test->value + 1 == element->range.high)
      return {{ir::Padding::Kind::Equal, static_cast<int64_t>(element->range.high)}};
  }
  return std::nullopt;
}

bool boundsFromAbove(Term guard, Term element) {
  return llvm::any_of(conjunctsOf(guard), [&](Term test) {
    const Integer slope = test.isLiteral() ? Polynomial(test[0]).coefficientOf(element) : 0;
    return (test.is(Kind::AtMost) && slope > 0) || (test.is(Kind::AtLeast) && slope < 0);
  });
}

/// Whether the access runs from one element of the buffer up to the next.
bool runsToNextElement(const EncodedKernel &encoded, Term guard, Term element) {
  const unsigned bytes = encoded.trace->contents.lookup(element->symbol).bytes;
  return contains(guard, element.pool().apply(element->symbol, {element[0] + bytes}));
}

bool isReadThrough(const EncodedKernel &encoded, ir::ObjectId object, const smt::Symbol *buffer) {
  bool isRead = false;
  smt::Subterms subterms(tag::Data);
  for (const prover::Event *event : encoded.trace->accessesTo(object))
    if (!accessOf(*event).writes || prover::accessAs<prover::AtomicAccess>(*event) != nullptr)
      subterms.visit(accessOf(*event).offset, [&](Term term) { isRead |= term->symbol == buffer; });
  return isRead;
}

/// Whether the element is where a run starts, so that those of two runs must differ by its length.
bool startsRun(const LoadedIndex &index) {
  return llvm::any_of(Polynomial(index.rest).monomials, [&](const smt::Monomial &other) {
    return other.term.has(tag::Varying) && index.stride.constant() == other.coefficient;
  });
}

/// The bytes from one row to the next: what all terms of the offset that vary have in common.
Term pitchOf(Term offset) {
  const Polynomial moving(movingPartOf(offset));
  Term pitch = offset.pool().constant(moving.content());
  if (moving.monomials.empty())
    return pitch;
  for (const Term factor : factorsOf(moving.monomials.front().term))
    if (!factor.has(tag::Varying) && llvm::all_of(moving.monomials, [&](const smt::Monomial &each) {
          return llvm::is_contained(factorsOf(each.term), factor);
        }))
      pitch = pitch * factor;
  return pitch;
}

} // namespace

Conditions deriveValueRange(const EncodedKernel &encoded, const OpenInputs &inputs,
                            const prover::Event &event, const Capacity &array) {
  const std::optional<LoadedIndex> index = loadedIndexIn(encoded, inputs, array.needed);
  // A kernel that tests the element itself expects such values, and its test is what is wrong.
  if (!index || boundsFromAbove(event.guard, index->element) ||
      llvm::any_of(encoded.kernel.values, [&](const ir::Instruction &each) {
        return each.opcode == ir::Opcode::ValueRange &&
               each.as<ir::ExtentOf>().object == index->buffer;
      }))
    return {};
  Term rows = divideByForm(array.available, index->stride).quotient;
  Integer least = 0;
  if (const std::optional<Integer> stride = index->stride.constant()) {
    if (*stride <= 0)
      return {};
    const Integer shift = smt::floorDivide(Polynomial(index->rest).constant - 1, *stride);
    rows = rows - shift;
    least = std::max<Integer>(-shift, 0);
  }
  const std::optional<std::vector<Addend>> bound = encoded.toSum(rows);
  if (!bound || rows->range.high < least + 2)
    return {};
  Condition range{.subject = index->buffer,
                  .relation = Relation::ElementsBelow,
                  .bound = *bound,
                  .least = static_cast<int64_t>(least)};
  if (const std::optional<ir::Padding> padding = paddingIn(event.guard, index->element)) {
    if (padding->kind == ir::Padding::Kind::Below)
      range.least.reset();
    else if (padding->value == least - 1)
      range.least = padding->value;
  }
  return {range};
}

Conditions deriveColumnRange(const EncodedKernel &encoded, const OpenInputs &inputs,
                             const prover::Event &access) {
  const std::optional<LoadedIndex> column = loadedIndexIn(encoded, inputs, accessOf(access).offset);
  if (!column || !column->stride.is(Kind::Constant))
    return {};
  return deriveValueRange(encoded, inputs, access,
                          {(column->element + 1) * column->stride, pitchOf(column->rest)});
}

Conditions deriveElementOrder(const EncodedKernel &encoded, const OpenInputs &inputs,
                              const prover::Event &access) {
  Conditions conditions;
  for (const Layout &layout : layoutsOf(access)) {
    const std::optional<LoadedIndex> index = loadedIndexIn(encoded, inputs, layout.offset);
    if (!index || !index->element.has(tag::Varying))
      continue;
    const ir::ObjectId object = accessOf(access).object;
    if (const ir::Object &buffer = encoded.kernel.objects[index->buffer];
        !buffer.distinct && !buffer.sorted) {
      if (runsToNextElement(encoded, layout.guard, index->element))
        conditions.push_back({index->buffer, Relation::Sorted});
      // One adds through a table because its indices repeat.
      else if (startsRun(*index) || isReadThrough(encoded, object, index->element->symbol))
        continue;
      else
        conditions.push_back({.subject = index->buffer,
                              .relation = Relation::Distinct,
                              .padding = paddingIn(layout.guard, index->element)});
    }
    // Elements that differ may still lead to one place if they are huge.
    if (const ir::Object &target = encoded.kernel.objects[object];
        target.isArgument && !target.noWrap)
      conditions.push_back({object, Relation::DoesNotWrap});
  }
  return conditions;
}

} // namespace gpuproof::verify
