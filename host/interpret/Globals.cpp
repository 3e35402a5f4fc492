#include "host/interpret/Globals.h"

namespace gpuproof::host {

Term Globals::addressOf(Entity reference) {
  if (const auto known = addresses.find(reference); known != addresses.end())
    return known->second;
  const Entity entity = program.resolve(reference);
  if (entity != reference) {
    const Term address = addressOf(entity);
    return addresses[reference] = address;
  }
  const Variable *variable = entity->variable();
  Region region{.kind = variable != nullptr ? Region::Kind::Global : Region::Kind::Function,
                .name = entity->identifier,
                .entity = entity,
                .isOnHeap = variable != nullptr && variable->isOnDevice};
  if (variable != nullptr && variable->bytes != 0)
    region.bytes = terms.constant(64, variable->bytes);
  const Term address = addresses[entity] = memory.add(std::move(region));
  if (variable != nullptr && variable->isOnDevice && !variable->isManaged)
    onDevice.push_back(address);
  if (variable != nullptr)
    initialize(entity, address);
  return address;
}

void Globals::initialize(Entity entity, Term address) {
  const Variable &variable = *entity->variable();
  const bool isPrivate = entity->linkage == Symbol::Linkage::Internal || areNamesPrivate;
  const bool isWrittenByDevice = graph.isWrittenByDevice(entity);
  const bool neverChanges = (variable.isConstant && !variable.isOnDevice) ||
                            (isPrivate && !graph.isChanged(entity) && !isWrittenByDevice);

  Term filler = terms.lost(
      64, {entity->isDefined ? ir::Loss::Cause::UnreadCode : ir::Loss::Cause::UndefinedFunction,
           &entity.position(), entity->identifier, entity.unit->path});
  std::map<int64_t, Term> pointers;
  if (variable.image) {
    if (variable.image->bytes.empty())
      filler = terms.constant(8, 0);
    else
      terms.about(filler).bytes = &variable.image->bytes;
    for (const auto &[offset, target, addend] : variable.image->pointers)
      pointers[static_cast<int64_t>(offset)] =
          terms.offset(addressOf({entity.unit, target}), addend);
  }
  const bool isFrozen = neverChanges && !variable.initializer;
  memory.initialize(memory.regionOf(address).value_or(RegionId()), filler, pointers,
                    isWrittenByDevice                                        ? Exposure::Escaped
                    : isFrozen && isPrivate                                  ? Exposure::None
                    : isFrozen && entity->linkage == Symbol::Linkage::Inline ? Exposure::None
                                                                             : Exposure::Named,
                    isFrozen, start);
}

} // namespace gpuproof::host
