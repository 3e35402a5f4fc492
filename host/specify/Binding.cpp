#include "host/specify/Binding.h"

namespace gpuproof::host {
namespace {

using ir::LaunchValue;

constexpr unsigned MaxFactSize = 64;
constexpr unsigned MaxNonLinearFactSize = 32;
constexpr size_t MaxHostValues = 6;

bool isSubset(const TermSet &part, const TermSet &whole) {
  return llvm::all_of(part, [&](Term each) { return whole.contains(each); });
}

/// The products, quotients and remainders whose second operand is no constant.
TermSet nonLinearPartsOf(const Terms &terms, Term term) {
  TermSet parts;
  for (const Opcode opcode : {Opcode::Mul, Opcode::UDiv, Opcode::SDiv, Opcode::URem, Opcode::SRem})
    parts.insert_range(terms.find(term, opcode));
  parts.remove_if([&](Term part) { return terms.constantOf(terms[part].operands[1]).has_value(); });
  return parts;
}

/// As the size of a convolution's output is. The kernel's indices are plainer in terms of its name.
bool isLongQuotient(const Terms &terms, Term value) {
  constexpr unsigned LeastDividendSize = 7;
  return llvm::any_of(nonLinearPartsOf(terms, value), [&](Term part) {
    return !terms.is(part, Opcode::Mul) && terms[terms[part].operands[0]].size >= LeastDividendSize;
  });
}

/// Whether the condition says that a value is too large for the device, as no small one is.
bool exceedsLimitOfDevice(const Terms &terms, Term condition) {
  const std::optional<Term> opposite = terms.negated(condition);
  const Node &test = terms[opposite.value_or(condition)];
  if (test.opcode != Opcode::SLess && test.opcode != Opcode::ULess)
    return false;
  const TermSet limit = terms.unknownsOf(test.operands[opposite ? 1 : 0]);
  return !limit.empty() && llvm::all_of(limit, [&](Term unknown) {
    return terms.about(unknown).site.cause == ir::Loss::Cause::Device;
  });
}

} // namespace

Binding::Binding(Terms &terms, const Case &launch, const KernelLaunches &found, PlacedPlan &placed)
    : terms(terms), launch(launch), kernel(*found.kernel), use(*found.use), placed(placed),
      plan(placed.plan) {
  collectQuantities();
  bindQuantities();
  relateQuantities();
  stateConditions();
  listLostInputs();
  nameArguments();
}

void Binding::collectQuantities() {
  for (const ir::ParameterId id : kernel.parameters.ids()) {
    const Term value = launch.parameters[id];
    const Term leaf = terms.make(Opcode::Parameter, terms.widthOf(value), {}, ir::indexOf(id));
    const bool steers = use.steeringParameters.contains(id);
    if (kernel.parameters[id].kind != ir::SourceType::Kind::Float)
      all.push_back({leaf, value, steers});
    else if (steers && terms.constantOf(value))
      plan.definitions.push_back({leaf, value});
  }
  const auto addSizes = [&](LaunchValue value, const Sizes &sizes) {
    for (const auto [axis, size] : llvm::enumerate(sizes))
      if (!terms.constantOf(size))
        all.push_back({sizeLeaf(terms, value, axis), size, true});
  };
  addSizes(LaunchValue::BlockSize, launch.shape.block);
  addSizes(LaunchValue::GridSize, launch.shape.grid);
  llvm::stable_sort(all, [&](const Quantity &a, const Quantity &b) {
    return std::pair(terms[a.value].size, !a.steers) < std::pair(terms[b.value].size, !b.steers);
  });
  for (const Quantity &quantity : all)
    if (quantity.steers)
      steering.insert_range(terms.unknownsOf(quantity.value));
}

Term Binding::translate(Term term) {
  Substitution scratch = bound;
  return terms.rewrite(term, scratch);
}

bool Binding::isPlain(Term term) const {
  return terms[term].size <=
             (nonLinearPartsOf(terms, term).empty() ? MaxFactSize : MaxNonLinearFactSize) &&
         terms.isIntegerArithmetic(term);
}

/// A product of lost values tells little, and costs the prover much, unless all of them steer.
bool Binding::isBearable(Term term) const {
  return isPlain(term) && llvm::none_of(nonLinearPartsOf(terms, term), [&](Term part) {
           return terms.lostIn(part) &&
                  (!terms.is(part, Opcode::Mul) || !isSubset(terms.unknownsOf(part), steering));
         });
}

std::optional<Term> Binding::state(Term term) {
  const Term own = translate(term);
  return isStatable(own) ? std::optional(own) : std::nullopt;
}

/// Lets the first quantity that holds a value of the host's stand for that value.
void Binding::bindQuantities() {
  // A wide size goes by the argument that it is narrowed to, also where it is used before that.
  for (const Quantity &quantity : all)
    bindNarrowed(quantity);
  for (const Quantity &quantity : all) {
    const Term value = translate(quantity.value);
    if (value == quantity.leaf) {
      continue;
    }
    if (!isStatable(value)) {
      bind(quantity.value, quantity.leaf);
      free.push_back(quantity);
    } else if (terms.is(quantity.leaf, Opcode::Parameter) && isLongQuotient(terms, value)) {
      bind(quantity.value, quantity.leaf);
      plan.facts.push_back(terms.equal(quantity.leaf, value));
    } else if (terms.is(quantity.leaf, Opcode::Parameter)) {
      plan.definitions.push_back({quantity.leaf, value});
    } else {
      plan.facts.push_back(terms.equal(quantity.leaf, value));
    }
  }
}

void Binding::bindNarrowed(const Quantity &quantity) {
  const Node &node = terms[quantity.value];
  if (node.opcode != Opcode::Extract || node.width < 32 ||
      !terms.is(quantity.leaf, Opcode::Parameter))
    return;
  const Term wide = node.operands[0];
  if (!terms.is(wide, Opcode::Havoc) || terms.about(wide).invariant || bound.contains(wide))
    return;
  const auto isUsedIn = [&](Term term) {
    Substitution own{{quantity.value, quantity.leaf}};
    return terms.unknownsOf(terms.rewrite(term, own)).contains(wide);
  };
  if (llvm::none_of(launch.conditions, isUsedIn) && llvm::none_of(sizesOfBuffers(), isUsedIn) &&
      llvm::none_of(all, [&](const Quantity &other) { return isUsedIn(other.value); }))
    return;
  const auto id = static_cast<ir::ParameterId>(terms[quantity.leaf].payload);
  bound[wide] = terms.resize(quantity.leaf, terms.widthOf(wide),
                             kernel.parameters[id].kind == ir::SourceType::Kind::Signed);
  placed.narrowed.push_back(id);
}

void Binding::bind(Term value, Term meaning) {
  bound.try_emplace(value, meaning);
  const Node &node = terms[value];
  if (node.opcode == Opcode::ZExt || node.opcode == Opcode::SExt) {
    bind(node.operands[0], terms.resize(meaning, terms.widthOf(node.operands[0])));
  } else if ((node.opcode == Opcode::Add || node.opcode == Opcode::Sub) &&
             terms.constantOf(node.operands[1])) {
    bind(node.operands[0], terms.make(node.opcode == Opcode::Add ? Opcode::Sub : Opcode::Add,
                                      node.width, {meaning, node.operands[1]}, node.payload));
  } else if (node.opcode == Opcode::Select) {
    // A test such as `max(1, n) == 1` was folded into one on `n`, in which the choice is not seen.
    for (const Term constant : terms.find(value, Opcode::Constant))
      if (terms.widthOf(constant) == node.width)
        if (const Term test = terms.equal(value, constant); terms.is(test, Opcode::Or))
          bound.try_emplace(test, terms.equal(meaning, constant));
  }
}

/// Whether `term` takes far from all values, whatever its unknowns are.
bool Binding::isTelling(Term term) const {
  using enum Opcode;
  const Node &node = terms[term];
  const auto tells = [&](Term operand) { return isTelling(operand); };
  if (llvm::is_contained({ZExt, SExt, Extract, Mul, Shl, And, URem, SRem}, node.opcode))
    return llvm::any_of(node.operands, tells);
  if (node.opcode == Select)
    return llvm::all_of(llvm::drop_begin(node.operands), [&](Term arm) {
      return tells(arm) || llvm::is_contained(terms[node.operands[0]].operands, arm);
    });
  if (node.opcode == Add || node.opcode == Sub)
    return llvm::all_of(node.operands, tells);
  return node.opcode == Constant;
}

/// Whether the grid is a quotient of a count that the caller chooses, such as `(n + 255) / 256`.
/// The threads beyond that count are spare ones, even if the kernel is not told of it.
bool Binding::isRoundedUpGrid(Term leaf, Term value) const {
  return terms.is(leaf, Opcode::Launch) && queryOf(terms[leaf]).value == LaunchValue::GridSize &&
         !terms.lostIn(value) && !terms.find(value, Opcode::Add).empty() &&
         llvm::any_of(std::array{Opcode::SDiv, Opcode::UDiv, Opcode::AShr, Opcode::LShr},
                      [&](Opcode opcode) { return !terms.find(value, opcode).empty(); });
}

std::vector<Term> Binding::sizesOfBuffers() const {
  std::vector<Term> sizes;
  if (use.dynamicShared)
    sizes.push_back(launch.shape.sharedBytes);
  for (const Case::Buffer &buffer : launch.buffers)
    if (buffer.allocated && use.accessed.contains(buffer.object))
      sizes.push_back(*buffer.allocated);
  for (const Case::Buffer &buffer : launch.buffers)
    if (use.accessed.contains(buffer.object))
      sizes.push_back(terms.splitPointer(buffer.pointer).second);
  for (const Case::Held &held : launch.contents)
    llvm::append_range(sizes, llvm::make_second_range(held.scalars));
  return sizes;
}

/// States how the free quantities follow from values of the host's, where that says something.
void Binding::relateQuantities() {
  std::vector<Term> relations;
  TermSet involved;
  for (const Quantity &quantity : free) {
    Substitution scratch = bound;
    const Term value = terms.rewriteOperands(quantity.value, scratch);
    relations.push_back(terms.is(value, Opcode::Havoc) ? quantity.leaf : value);
    involved.insert_range(terms.unknownsOf(relations.back()));
  }
  std::vector<Term> others = relations;
  const std::vector<Term> sizes = sizesOfBuffers();
  for (const Term other : llvm::concat<const Term>(launch.conditions, sizes))
    if (const Term own = translate(other);
        isSubset(terms.unknownsOf(own), involved) || !terms.lostIn(own))
      others.push_back(own);
  for (const auto [quantity, value] : llvm::zip(free, relations)) {
    if (value == quantity.leaf || !quantity.steers)
      continue;
    const TermSet unknowns = terms.unknownsOf(value);
    const auto isShared = [&](Term unknown, bool onlyBearably) {
      return llvm::count_if(others, [&](Term other) {
               return terms.unknownsOf(other).contains(unknown) &&
                      (!onlyBearably || isBearable(other));
             }) > 1;
    };
    const auto isTied = [&](Term unknown) { return isShared(unknown, true); };
    const bool isWanted =
        isTelling(value) || isRoundedUpGrid(quantity.leaf, value) ||
        (terms.lostIn(value) ? llvm::all_of(unknowns, isTied)
                             : unknowns.empty() || llvm::any_of(unknowns, isTied));
    const bool involvesOthers =
        !terms.find(value, Opcode::Parameter).empty() ||
        !terms.find(value, Opcode::Launch).empty() ||
        llvm::any_of(unknowns, [&](Term unknown) { return isShared(unknown, false); });
    if (isBearable(value) && isWanted && adopt(unknowns)) {
      Substitution scratch = hostValues;
      plan.facts.push_back(terms.rewrite(terms.equal(quantity.leaf, value), scratch));
    } else if (involvesOthers || isWanted) {
      const LossSite site =
          lossOf(quantity.value).value_or(LossSite{ir::Loss::Cause::Complexity, terms.here});
      unrelated.insert(quantity.leaf);
      for (const Term unknown : terms.unknownsOf(quantity.value))
        loosened.try_emplace(unknown, site);
    }
  }
  // A size or an offset that nothing lost goes into is worth a parameter of its own.
  for (const Term size : sizes)
    if (const Term own = translate(size); !terms.lostIn(own) && isPlain(own))
      adopt(terms.unknownsOf(own));
}

/// Whether the host computes the launch from a tensor's size that it has put into an `int`.
bool Binding::isNarrowedSize(Term unknown) const {
  return terms.about(unknown).isOfTensor && llvm::any_of(all, [&](const Quantity &quantity) {
           return llvm::any_of(terms.find(quantity.value, Opcode::Extract), [&](Term part) {
             return terms.widthOf(part) == 32 && terms[part].operands[0] == unknown;
           });
         });
}

bool Binding::adopt(TermSet unknowns) {
  unknowns.remove_if([&](Term unknown) { return hostValues.contains(unknown); });
  if (plan.hostValues.size() + unknowns.size() > MaxHostValues)
    return false;
  for (const Term unknown : unknowns) {
    const auto id = static_cast<ir::ParameterId>(kernel.parameters.size() + plan.hostValues.size());
    const bool isNarrowed = isNarrowedSize(unknown);
    const unsigned width = isNarrowed ? 32 : terms.widthOf(unknown);
    hostValues[unknown] = bound[unknown] =
        terms.resize(terms.make(Opcode::Parameter, width, {}, ir::indexOf(id)),
                     terms.widthOf(unknown), /*isSigned=*/true);
    plan.hostValues.push_back(width);
    if (isNarrowed)
      placed.narrowed.push_back(id);
    const llvm::StringRef variable = terms.about(unknown).name;
    std::string name = ("host." + (variable.empty() ? "value" : variable)).str();
    while (llvm::is_contained(placed.hostValueNames, name))
      name += '\'';
    placed.hostValueNames.push_back(std::move(name));
  }
  return true;
}

void Binding::stateConditions() {
  TermSet involved = steering;
  involved.insert_range(llvm::make_first_range(hostValues));
  // Only the prover can tell whether these leave any launch.
  for (const Term condition : launch.doubted)
    if (const Term fact = translate(condition); isBearable(fact))
      adopt(terms.unknownsOf(fact));
  // `n <= m` makes `m <= 1024` count.
  for (const Term condition : launch.conditions) {
    const TermSet unknowns = terms.unknownsOf(condition);
    const Term fact = translate(condition);
    const bool isOfFinishedLoop = llvm::any_of(terms.unknownsOf(fact), [&](Term unknown) {
      return terms.about(unknown).isOfLoop && !terms.about(unknown).sources.empty();
    });
    if (llvm::any_of(unknowns, [&](Term unknown) { return steering.contains(unknown); }) &&
        (isOfFinishedLoop ? isPlain(fact) : isBearable(fact) && !terms.lostIn(fact)) &&
        !llvm::any_of(terms.unknownsOf(fact), [&](Term unknown) {
          return terms.about(unknown).isOfLoop && terms.about(unknown).sources.empty();
        }))
      adopt(terms.unknownsOf(fact));
  }
  for (const Term condition : launch.conditions) {
    if (const std::optional<Term> fact = state(condition)) {
      terms.appendConjuncts(*fact, plan.facts);
      continue;
    }
    // One that compares with a value of no other interest leaves the launch's own values free.
    TermSet subjects;
    for (const Term unknown : terms.unknownsOf(condition))
      if (const auto &sources = terms.about(unknown).sources;
          terms.widthOf(unknown) == 1 && !sources.empty())
        subjects.insert_range(sources);
      else
        subjects.insert(unknown);
    if (exceedsLimitOfDevice(terms, condition))
      subjects.remove_if([&](Term unknown) { return !involved.contains(unknown); });
    if (isSubset(subjects, involved))
      noteUnstatedCheck(subjects, lossOf(condition));
  }
  if (launch.hasMoreConditions)
    noteUnstatedCheck(steering, std::nullopt);
}

void Binding::noteUnstatedCheck(const TermSet &subjects, const std::optional<LossSite> &site) {
  checked.insert_range(subjects);
  for (const Term unknown : subjects)
    loosened.try_emplace(unknown, site.value_or(LossSite{ir::Loss::Cause::Complexity, terms.here}));
}

std::optional<LossSite> Binding::lossOf(Term term) const {
  for (const Term unknown : terms.unknownsOf(term)) {
    // Either answer to a lost question may well be given.
    if (const Unknown &about = terms.about(unknown);
        about.origin == Unknown::Origin::Lost && (terms.widthOf(unknown) > 1 || term == unknown))
      return about.site;
    if (const auto found = loosened.find(unknown); found != loosened.end())
      return found->second;
  }
  return std::nullopt;
}

std::optional<LossSite> Binding::steeringLoss() const {
  for (const Term unknown : steering)
    if (const std::optional<LossSite> site =
            terms.widthOf(unknown) > 1 ? lossOf(unknown) : std::nullopt)
      return site;
  return std::nullopt;
}

bool Binding::isTied(Term size) const {
  const TermSet own = terms.unknownsOf(size);
  TermSet inSizes;
  for (const Term each : sizesOfBuffers())
    inSizes.insert_range(terms.unknownsOf(each));
  const auto isMatched = [&](Term unknown) {
    const Unknown &about = terms.about(unknown);
    if (loosened.contains(unknown))
      return false;
    switch (about.origin) {
    case Unknown::Origin::Lost:
      return own.contains(unknown) && steering.contains(unknown);
    case Unknown::Origin::Open:
      return inSizes.contains(unknown) && steering.contains(unknown);
    case Unknown::Origin::Stated:
      return !about.mayBeChecked || inSizes.contains(unknown);
    }
    llvm_unreachable("invalid origin");
  };
  return llvm::all_of(steering, isMatched) && llvm::all_of(own, isMatched);
}

void Binding::nameArguments() {
  bool hasTensors = false;
  for (const ir::ParameterId id : kernel.parameters.ids()) {
    Term value = launch.parameters[id];
    while (llvm::is_contained({Opcode::Extract, Opcode::SExt, Opcode::ZExt}, terms[value].opcode))
      value = terms[value].operands[0];
    if (!terms.is(value, Opcode::Havoc))
      continue;
    const Unknown &about = terms.about(value);
    if (about.strideAxis)
      placed.strideAxes.emplace(id, *about.strideAxis);
    if (about.origin == Unknown::Origin::Open && !about.name.empty()) {
      placed.namesInHost.emplace(id, about.name);
      hasTensors |= about.isOfTensor;
    }
  }
  if (!hasTensors)
    placed.namesInHost.clear();
}

/// A value that the caller chooses stays open if only its relation to another is not stated.
void Binding::listLostInputs() {
  const auto add = [&](Term leaf, Term value) {
    const bool isLost = unrelated.contains(leaf) || terms.lostIn(value) ||
                        llvm::any_of(terms.unknownsOf(value),
                                     [&](Term unknown) { return checked.contains(unknown); });
    const std::optional<LossSite> site = isLost ? lossOf(value) : std::nullopt;
    if (site && terms.is(leaf, Opcode::Parameter))
      placed.lost.push_back({static_cast<ir::ParameterId>(terms[leaf].payload), site->loss()});
    else if (site)
      placed.lost.push_back({queryOf(terms[leaf]), site->loss()});
  };
  for (const Quantity &quantity : all)
    if (quantity.steers)
      add(quantity.leaf, quantity.value);
  for (const Term unknown : steering)
    if (hostValues.contains(unknown) && terms.widthOf(unknown) > 1)
      add(terms.find(hostValues.lookup(unknown), Opcode::Parameter).front(), unknown);
  // Nothing is stated of a float that the host computes.
  for (const ir::ParameterId id : kernel.parameters.ids())
    if (const Term value = launch.parameters[id];
        kernel.parameters[id].kind == ir::SourceType::Kind::Float &&
        use.steeringParameters.contains(id) && !terms.constantOf(value) &&
        (terms.lostIn(value) || !terms.is(value, Opcode::Havoc)))
      placed.lost.push_back(
          {id, lossOf(value).value_or(LossSite{ir::Loss::Cause::Complexity, terms.here}).loss()});
}

} // namespace gpuproof::host
