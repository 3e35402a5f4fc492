// Narrows vector accesses to the lanes that the source names.
//
// For `v[i].x = 0` Clang loads the whole vector, replaces a lane and stores the whole again. Taken
// literally, that would race with a thread that writes `v[i].y`.
#include "frontend/lower/Prepare.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace gpuproof::frontend {
namespace {

using llvm::dyn_cast;

unsigned laneCount(const llvm::Value &vector) {
  return llvm::cast<llvm::FixedVectorType>(vector.getType())->getNumElements();
}

bool hasAddressableLanes(const llvm::Type &type) {
  return llvm::isa<llvm::FixedVectorType>(type) && type.getScalarSizeInBits() >= 8;
}

llvm::Value *laneAddress(llvm::IRBuilder<> &builder, const llvm::Value &vector,
                         llvm::Value *pointer, llvm::Value *lane) {
  return builder.CreateGEP(vector.getType()->getScalarType(), pointer, lane);
}

/// A compiler may keep the access to the whole vector, which then has to be aligned as a whole.
void keepAlignment(llvm::Instruction &access) {
  llvm::Value *pointer = llvm::getLoadStorePointerOperand(&access);
  if (llvm::isa<llvm::AllocaInst>(pointer->stripPointerCasts()))
    return;
  llvm::IRBuilder<> builder(&access);
  callMarker(builder, Marker::CheckAlignment,
             {pointer, builder.getInt64(llvm::getLoadStoreAlignment(&access).value())});
}

void storeLanes(llvm::StoreInst &store, const llvm::SmallBitVector &lanes) {
  keepAlignment(store);
  llvm::IRBuilder<> builder(&store);
  llvm::Value *vector = store.getValueOperand();
  for (const unsigned lane : lanes.set_bits())
    builder.CreateStore(
        builder.CreateExtractElement(vector, lane),
        laneAddress(builder, *vector, store.getPointerOperand(), builder.getInt64(lane)));
  store.eraseFromParent();
}

/// A compiler may keep the access to the whole vector, so a proof leans on its not doing so.
void markComponentStore(llvm::StoreInst &store) {
  if (llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(store.getPointerOperand())))
    return;
  llvm::IRBuilder<> builder(&store);
  callMarker(builder, Marker::ComponentStore, {});
}

/// `value`, if it is the load that Clang emitted as part of this assignment to some lanes.
llvm::LoadInst *companionLoad(const llvm::StoreInst &store, llvm::Value *value) {
  auto *load = llvm::dyn_cast_if_present<llvm::LoadInst>(value);
  if (load == nullptr || load->getPointerOperand() != store.getPointerOperand() ||
      load->getParent() != store.getParent() || load->getDebugLoc() != store.getDebugLoc() ||
      load->getType() != store.getValueOperand()->getType())
    return nullptr;
  const auto between =
      llvm::make_range(std::next(std::as_const(*load).getIterator()), store.getIterator());
  return llvm::all_of(between, llvm::IsaPred<llvm::InsertElementInst, llvm::ShuffleVectorInst>)
             ? load
             : nullptr;
}

void dropLoad(llvm::LoadInst &load) {
  load.replaceAllUsesWith(llvm::PoisonValue::get(load.getType()));
  load.eraseFromParent();
}

/// An assignment to all lanes in another order still loads the vector, and ignores it.
void dropIgnoredLoad(llvm::StoreInst &store) {
  llvm::Instruction *before = store.getPrevNode();
  if (llvm::isa_and_present<llvm::ShuffleVectorInst>(before))
    before = before->getPrevNode();
  if (llvm::LoadInst *load = companionLoad(store, before); load != nullptr && load->use_empty())
    dropLoad(*load);
}

void narrowInsertion(llvm::StoreInst &store, llvm::InsertElementInst &insertion) {
  llvm::LoadInst *load = companionLoad(store, insertion.getOperand(0));
  if (load == nullptr || !load->hasOneUse() || !insertion.hasOneUse())
    return;
  markComponentStore(store);
  keepAlignment(store);
  llvm::IRBuilder<> builder(&store);
  llvm::Value *lane = builder.CreateZExt(insertion.getOperand(2), builder.getInt64Ty());
  builder.CreateStore(insertion.getOperand(1),
                      laneAddress(builder, insertion, store.getPointerOperand(), lane));
  store.eraseFromParent();
  insertion.eraseFromParent();
  dropLoad(*load);
}

void narrowShuffle(llvm::StoreInst &store, llvm::ShuffleVectorInst &shuffle) {
  const unsigned lanes = laneCount(shuffle);
  llvm::SmallBitVector written(lanes, true);
  const bool hasOneSource = llvm::isa<llvm::UndefValue>(shuffle.getOperand(1));
  // A 3-vector is stored as a 4-vector whose last lane is undefined.
  if (hasOneSource && lanes == 4 && laneCount(*shuffle.getOperand(0)) == 3 &&
      shuffle.getShuffleMask().equals({0, 1, 2, 3}) && shuffle.getDebugLoc() == store.getDebugLoc())
    return storeLanes(store, written.reset(3));

  llvm::LoadInst *load = companionLoad(store, shuffle.getOperand(0));
  if (load == nullptr || hasOneSource || !load->hasOneUse() || !shuffle.hasOneUse())
    return;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const int source = shuffle.getMaskValue(lane);
    if (std::cmp_equal(source, lane))
      written.reset(lane);
    else if (std::cmp_less(source, lanes))
      return;
  }
  markComponentStore(store);
  storeLanes(store, written);
  dropLoad(*load);
}

/// The lanes that the users of `load` take, or all of them if one takes the whole.
llvm::SmallBitVector lanesRead(const llvm::LoadInst &load) {
  const unsigned lanes = laneCount(load);
  llvm::SmallBitVector read(lanes, load.use_empty());
  const auto take = [&](uint64_t lane) {
    if (lane < lanes)
      read.set(lane);
  };
  for (const llvm::Use &use : load.uses()) {
    const auto *extraction = dyn_cast<llvm::ExtractElementInst>(use.getUser());
    if (const auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(use.getUser())) {
      for (const int64_t source : shuffle->getShuffleMask())
        take(source - (int64_t{use.getOperandNo()} * lanes));
    } else if (extraction != nullptr && llvm::isa<llvm::ConstantInt>(extraction->getOperand(1))) {
      take(llvm::cast<llvm::ConstantInt>(extraction->getOperand(1))->getZExtValue());
    } else {
      read.set();
    }
  }
  return read;
}

void narrowLoad(llvm::LoadInst &load) {
  llvm::IRBuilder<> builder(&load);
  const auto loadLane = [&](llvm::Value *lane) {
    return builder.CreateLoad(load.getType()->getScalarType(),
                              laneAddress(builder, load, load.getPointerOperand(), lane));
  };
  auto *extraction = dyn_cast<llvm::ExtractElementInst>(load.getNextNode());
  if (extraction != nullptr && load.hasOneUse() && extraction->getVectorOperand() == &load) {
    keepAlignment(load);
    extraction->replaceAllUsesWith(
        loadLane(builder.CreateZExt(extraction->getIndexOperand(), builder.getInt64Ty())));
    extraction->eraseFromParent();
    load.eraseFromParent();
    return;
  }
  const llvm::SmallBitVector read = lanesRead(load);
  if (read.all())
    return;
  keepAlignment(load);
  llvm::Value *vector = llvm::PoisonValue::get(load.getType());
  for (const unsigned lane : read.set_bits())
    vector = builder.CreateInsertElement(vector, loadLane(builder.getInt64(lane)), lane);
  load.replaceAllUsesWith(vector);
  load.eraseFromParent();
}

template <typename Access> llvm::SmallVector<Access *> vectorAccesses(llvm::Function &function) {
  llvm::SmallVector<Access *> accesses;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *access = dyn_cast<Access>(&instruction))
      if (!access->isAtomic() && hasAddressableLanes(*llvm::getLoadStoreType(access)))
        accesses.push_back(access);
  return accesses;
}

} // namespace

void narrowVectorAccesses(llvm::Function &function) {
  for (llvm::StoreInst *store : vectorAccesses<llvm::StoreInst>(function)) {
    dropIgnoredLoad(*store);
    if (auto *insertion = dyn_cast<llvm::InsertElementInst>(store->getValueOperand()))
      narrowInsertion(*store, *insertion);
    else if (auto *shuffle = dyn_cast<llvm::ShuffleVectorInst>(store->getValueOperand()))
      narrowShuffle(*store, *shuffle);
  }
  for (llvm::LoadInst *load : vectorAccesses<llvm::LoadInst>(function))
    narrowLoad(*load);
}

} // namespace gpuproof::frontend
