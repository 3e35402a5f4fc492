// Checks that the constants of the built-in headers have the numbers of the IR's.
#include "frontend/headers/gpuproof_enums.h"
#include "ir/Kernel.h"

namespace gpuproof::ir {
namespace {

template <typename Enum> constexpr bool agree(std::initializer_list<std::pair<int, Enum>> pairs) {
  return std::ranges::all_of(pairs,
                             [](auto pair) { return pair.first == static_cast<int>(pair.second); });
}

static_assert(agree<AtomicOperation>({{__gpuproof_load, AtomicOperation::Load},
                                      {__gpuproof_store, AtomicOperation::Store},
                                      {__gpuproof_exchange, AtomicOperation::Exchange},
                                      {__gpuproof_add, AtomicOperation::Add},
                                      {__gpuproof_sub, AtomicOperation::Sub},
                                      {__gpuproof_and, AtomicOperation::And},
                                      {__gpuproof_or, AtomicOperation::Or},
                                      {__gpuproof_xor, AtomicOperation::Xor},
                                      {__gpuproof_signed_min, AtomicOperation::SMin},
                                      {__gpuproof_signed_max, AtomicOperation::SMax},
                                      {__gpuproof_unsigned_min, AtomicOperation::UMin},
                                      {__gpuproof_unsigned_max, AtomicOperation::UMax},
                                      {__gpuproof_increment_wrap, AtomicOperation::IncrementWrap},
                                      {__gpuproof_decrement_wrap, AtomicOperation::DecrementWrap},
                                      {__gpuproof_float_add, AtomicOperation::FloatAdd},
                                      {__gpuproof_float_min, AtomicOperation::FloatMin},
                                      {__gpuproof_float_max, AtomicOperation::FloatMax}}));
static_assert(agree<Scope>({{__gpuproof_block_scope, Scope::Block},
                            {__gpuproof_cluster_scope, Scope::Cluster},
                            {__gpuproof_device_scope, Scope::Device}}));
static_assert(agree<GroupKind>({{__gpuproof_lanes, GroupKind::Lanes},
                                {__gpuproof_tile, GroupKind::Tile},
                                {__gpuproof_sub_group, GroupKind::SubGroup},
                                {__gpuproof_block, GroupKind::Block},
                                {__gpuproof_cluster, GroupKind::Cluster},
                                {__gpuproof_grid, GroupKind::Grid}}));
static_assert(agree<CollectiveKind>({{__gpuproof_from_lane, CollectiveKind::Shuffle},
                                     {__gpuproof_from_below, CollectiveKind::ShuffleUp},
                                     {__gpuproof_from_above, CollectiveKind::ShuffleDown},
                                     {__gpuproof_from_xor, CollectiveKind::ShuffleXor},
                                     {__gpuproof_reduce, CollectiveKind::Reduce},
                                     {__gpuproof_scan, CollectiveKind::Scan},
                                     {__gpuproof_ballot, CollectiveKind::Ballot},
                                     {__gpuproof_match, CollectiveKind::Match}}));
static_assert(agree<Completion>({{__gpuproof_group, Completion::Group},
                                 {__gpuproof_bulk_group, Completion::BulkGroup},
                                 {__gpuproof_bulk_group_source, Completion::BulkGroupSource},
                                 {__gpuproof_phase, Completion::Phase}}));
static_assert(agree<CopyInstruction>({{__gpuproof_library, CopyInstruction::Library},
                                      {__gpuproof_cp_async, CopyInstruction::CpAsync},
                                      {__gpuproof_cp_async_bulk, CopyInstruction::CpAsyncBulk}}));
static_assert(agree<Space>({{__gpuproof_private, Space::Private},
                            {__gpuproof_shared, Space::Shared},
                            {__gpuproof_global, Space::Global},
                            {__gpuproof_constant, Space::Constant}}));

} // namespace
} // namespace gpuproof::ir
