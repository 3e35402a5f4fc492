#include "host/recorded/Buffers.h"

#include "llvm/ADT/IntEqClasses.h"

namespace gpuproof::host {
namespace {

using query::Expression;
using recording::Quantity;

/// The bytes that a pointer argument may reach.
struct PassedBuffer {
  ir::ObjectId object;
  /// In the launch, or in the sample of a folded group, whose launches all overlap alike.
  recording::Region region;
  /// Whether the bytes of the allocation before the pointer are its own too.
  bool reachesBack;
  Expression offset;
  Expression size;

  uint64_t start() const { return reachesBack ? 0 : region.offset; }
  bool meets(const PassedBuffer &other) const {
    return region.allocation == other.region.allocation &&
           start() < other.region.offset + other.region.size &&
           other.start() < region.offset + region.size;
  }
  bool hasBoundsOf(const PassedBuffer &other) const {
    return reachesBack == other.reachesBack &&
           (reachesBack || (offset == other.offset && size == other.size));
  }
};

/// The recorder cannot tell these from a null buffer.
bool isNullPointer(const recording::Argument &argument, uint64_t offset) {
  if (const auto *value = std::get_if<recording::Value>(&argument))
    return !value->pointers.contains(offset) &&
           llvm::all_of(llvm::ArrayRef(value->bytes).slice(offset, ir::PointerWidth / 8),
                        [](uint8_t byte) { return byte == 0; });
  return std::holds_alternative<recording::Null>(argument) ||
         std::holds_alternative<recording::Local>(argument);
}

std::array<uint64_t, 3> pixelsOf(const recording::Image &image) {
  if (image.type == recording::Image::Type::Image1DArray)
    return {image.width, image.layers, 1};
  return {image.width, image.height, std::max(image.depth, image.layers)};
}

class BufferDescriber {
public:
  BufferDescriber(const ir::Kernel &kernel, const KernelUse &use, const recording::Launch &launch,
                  RecordedNumbers &numbers)
      : kernel(kernel), use(use), launch(launch), numbers(numbers) {}

  RecordedBuffers run() {
    for (const ir::ObjectId id : kernel.objects.ids())
      if (const std::optional<ir::ArgumentPlace> &place = kernel.objects[id].place;
          place && kernel.objects[id].isArgument)
        addArgument(id, *place);

    BufferView apart = common;
    bool hasPartialOverlap = false;
    for (const std::vector<PassedBuffer> &group : groupByOverlap()) {
      describe(group, common);
      if (haveSameBounds(group)) {
        describe(group, apart);
        continue;
      }
      hasPartialOverlap = true;
      for (const PassedBuffer &buffer : group)
        describe(buffer, apart);
    }
    apart.areOverlapsKnown = false;
    RecordedBuffers buffers{{std::move(common)}, std::move(allocations)};
    if (hasPartialOverlap)
      buffers.views.push_back(std::move(apart));
    return buffers;
  }

private:
  void addArgument(ir::ObjectId id, const ir::ArgumentPlace &place) {
    const ir::Object &object = kernel.objects[id];
    const recording::Argument &argument = launch.arguments[place.index];
    const auto numberAt = [&](Quantity::Kind kind, const char *what) {
      return numbers.expressionOf({kind, place.index, static_cast<uint32_t>(place.offset)},
                                  what + ("(" + object.name + ")"));
    };
    const auto addBuffer = [&](const recording::Region &region, bool reachesBack) {
      if (use.comparedWithNull.contains(id))
        common.claims.emplace_back(query::Nullness{id, false});
      const PassedBuffer buffer{id, region, reachesBack, numberAt(Quantity::Kind::Offset, "offset"),
                                numberAt(Quantity::Kind::Size, "bytes")};
      noteAllocation(id, buffer.size);
      if (use.accessed.contains(id))
        passed.push_back(buffer);
    };

    const auto *value = std::get_if<recording::Value>(&argument);
    if (const auto *image = std::get_if<recording::Image>(&argument)) {
      common.areOverlapsKnown &= isAlone(*image);
      using enum Quantity::Kind;
      if (llvm::none_of(std::array{Width, Height, Depth, Layers},
                        [&](Quantity::Kind kind) { return numbers.varies({kind, place.index}); }))
        common.claims.emplace_back(
            query::ImageSize{id, pixelsOf(*image), !use.indexedByData.contains(id)});
    } else if (object.space == ir::Space::Shared) {
      const Expression bytes = numberAt(Quantity::Kind::Size, "bytes");
      noteAllocation(id, bytes);
      if (!use.sized.contains(id))
        common.claims.push_back(extentOf(id, bytes, use.indexedByData.contains(id)));
    } else if (const auto *buffer = std::get_if<recording::Buffer>(&argument)) {
      addBuffer(buffer->region, false);
    } else if (const auto *pointer = std::get_if<recording::Pointer>(&argument)) {
      addBuffer(pointer->region, true);
    } else if (value != nullptr && value->pointers.contains(place.offset)) {
      addBuffer(value->pointers.at(place.offset).region, true);
    } else if (isNullPointer(argument, place.offset) &&
               (value == nullptr || !numbers.variesWithin(place, ir::PointerWidth / 8))) {
      common.claims.emplace_back(query::Nullness{id, true});
    } else {
      common.areOverlapsKnown = false;
    }
  }

  /// An image may be made of a buffer.
  bool isAlone(const recording::Image &image) const {
    return llvm::count_if(launch.arguments, [&](const recording::Argument &argument) {
             return std::visit(
                 [&](const auto &other) {
                   if constexpr (requires { other.region; })
                     return other.region.allocation == image.region.allocation;
                   else
                     return false;
                 },
                 argument);
           }) == 1;
  }

  void noteAllocation(ir::ObjectId object, const Expression &bytes) {
    if (bytes.asConstant())
      allocations.push_back({object, bytes});
  }

  /// It is of no account how buffers lie to each other that nothing writes.
  std::vector<std::vector<PassedBuffer>> groupByOverlap() const {
    llvm::IntEqClasses classes(passed.size());
    for (const auto [first, a] : llvm::enumerate(passed))
      for (const auto [second, b] : llvm::enumerate(passed))
        if (a.meets(b) && (use.written.contains(a.object) || use.mayWriteAnything))
          classes.join(first, second);
    classes.compress();
    std::vector<std::vector<PassedBuffer>> groups(classes.getNumClasses());
    for (const auto [index, buffer] : llvm::enumerate(passed))
      groups[classes[index]].push_back(buffer);
    return groups;
  }

  static bool haveSameBounds(llvm::ArrayRef<PassedBuffer> group) {
    return llvm::all_of(group,
                        [&](const PassedBuffer &each) { return each.hasBoundsOf(group[0]); });
  }

  /// Makes one object of the group.
  void describe(llvm::ArrayRef<PassedBuffer> group, BufferView &view) const {
    const PassedBuffer &first = group.front();
    // Otherwise the object starts where the allocation does.
    const bool startsAtPointer = !first.reachesBack && haveSameBounds(group);
    const Expression zero = query::constant(64, 0);
    std::optional<Expression> end;
    bool isIndexedByData = false;
    bool isSizedByUser = use.sized.contains(first.object);
    for (const PassedBuffer &buffer : group) {
      const Expression &offset = startsAtPointer ? zero : buffer.offset;
      if (&buffer != &first || offset != zero) {
        view.claims.emplace_back(query::PointsInto{buffer.object, first.object, offset});
        isSizedByUser = false;
      }
      const Expression own = sumOf(offset, buffer.size);
      end = end && end != own ? largerOf(*end, own) : own;
      isIndexedByData |= use.indexedByData.contains(buffer.object);
    }
    if (end && !isSizedByUser)
      view.claims.push_back(extentOf(first.object, *end, isIndexedByData));
  }

  /// The contents of buffers are open, so an index that is made of them shows no fault by itself.
  query::Claim extentOf(ir::ObjectId object, const Expression &bytes, bool isIndexedByData) const {
    if (isIndexedByData)
      return query::Allocation{object, 0, bytes};
    const uint64_t each = kernel.types[kernel.types[kernel.objects[object].type].element].bytes;
    if (const std::optional<uint64_t> size = bytes.asConstant();
        size && each > 1 && *size % each == 0)
      return query::BufferExtent{object, query::constant(64, *size / each), /*countsBytes=*/false};
    return query::BufferExtent{object, bytes, /*countsBytes=*/true};
  }

  const ir::Kernel &kernel;
  const KernelUse &use;
  const recording::Launch &launch;
  RecordedNumbers &numbers;
  std::vector<PassedBuffer> passed;
  BufferView common;
  std::vector<query::LaunchCall::Allocation> allocations;
};

} // namespace

bool suitsObject(const recording::Argument &argument, const ir::Object &object) {
  if (object.space == ir::Space::Image)
    return std::holds_alternative<recording::Image>(argument);
  if (object.space == ir::Space::Shared)
    return std::holds_alternative<recording::Local>(argument);
  if (const auto *value = std::get_if<recording::Value>(&argument))
    return object.place && object.place->offset + (object.isArgument ? ir::PointerWidth / 8 : 0) <=
                               value->bytes.size();
  if (const auto *local = std::get_if<recording::Local>(&argument))
    return local->size == ir::PointerWidth / 8;
  return object.isArgument && !std::holds_alternative<recording::Image>(argument);
}

RecordedBuffers describeBuffers(const ir::Kernel &kernel, const KernelUse &use,
                                const recording::Launch &launch, RecordedNumbers &numbers) {
  return BufferDescriber(kernel, use, launch, numbers).run();
}

} // namespace gpuproof::host
