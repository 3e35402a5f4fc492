// The constants that primitives take. They have the numbers of the IR's enumerations, as the front
// end checks when it is built.
#pragma once

enum __gpuproof_operation {
  __gpuproof_load,
  __gpuproof_store,
  __gpuproof_exchange,
  __gpuproof_add = 4,
  __gpuproof_sub,
  __gpuproof_and,
  __gpuproof_or = 8,
  __gpuproof_xor,
  __gpuproof_signed_min,
  __gpuproof_signed_max,
  __gpuproof_unsigned_min,
  __gpuproof_unsigned_max,
  __gpuproof_increment_wrap,
  __gpuproof_decrement_wrap,
  __gpuproof_float_add,
  __gpuproof_float_min,
  __gpuproof_float_max,
};
enum __gpuproof_scope { __gpuproof_block_scope, __gpuproof_cluster_scope, __gpuproof_device_scope };
enum __gpuproof_group_kind {
  __gpuproof_lanes,
  __gpuproof_tile,
  __gpuproof_sub_group,
  __gpuproof_block,
  __gpuproof_cluster,
  __gpuproof_grid,
};
enum __gpuproof_collective_kind {
  __gpuproof_from_lane,
  __gpuproof_from_below,
  __gpuproof_from_above,
  __gpuproof_from_xor,
  __gpuproof_reduce,
  __gpuproof_scan,
  __gpuproof_ballot,
  __gpuproof_match,
};
enum __gpuproof_completion {
  __gpuproof_group,
  __gpuproof_bulk_group,
  __gpuproof_bulk_group_source,
  __gpuproof_phase,
};
enum __gpuproof_copy_instruction {
  __gpuproof_library,
  __gpuproof_cp_async,
  __gpuproof_cp_async_bulk
};

enum __gpuproof_space {
  __gpuproof_private,
  __gpuproof_shared,
  __gpuproof_global,
  __gpuproof_constant,
};
