// `at::Tensor`, as far as it decides sizes, strides and where the elements lie. No element is
// computed.
#pragma once

#include "Accessors.h"
#include "Options.h"

#include <tuple>

// clang-format off
// The operations whose result has the sizes of the first operand.
#define __GPUPROOF_POINTWISE(each)                                                                 \
  each(abs) each(bitwise_not) each(ceil) each(clamp) each(clamp_max) each(clamp_min) each(cos)     \
  each(cumsum) each(exp) each(floor) each(isnan) each(log) each(log_softmax) each(logical_not)     \
  each(neg) each(reciprocal) each(relu) each(round) each(rsqrt) each(sigmoid) each(sign)           \
  each(sin) each(softmax) each(sqrt) each(tanh) each(tril) each(triu)
// Those of whose result nothing is known.
#define __GPUPROOF_UNFOLLOWED(each)                                                                \
  each(add) each(addmm) each(all) each(amax) each(amin) each(any) each(argmax) each(argmin)        \
  each(argsort) each(as_strided) each(bmm) each(div) each(eq) each(expand) each(expand_as)         \
  each(flip) each(gather) each(ge) each(gt) each(index_select) each(le) each(lt)                   \
  each(masked_fill) each(masked_select) each(matmul) each(mean) each(mm) each(mul) each(narrow)    \
  each(ne) each(nonzero) each(norm) each(permute) each(pow) each(prod) each(repeat)                \
  each(repeat_interleave) each(select) each(slice) each(squeeze) each(sub) each(sum) each(t)       \
  each(transpose) each(where)
// clang-format on

namespace at {

namespace indexing {
struct Slice {
  template <class... A> Slice(const A &...) {}
};
struct TensorIndex {
  template <class T> TensorIndex(const T &) {}
};
constexpr std::nullopt_t None = std::nullopt;
constexpr struct EllipsisIndexType {
} Ellipsis;
} // namespace indexing

class Tensor {
  using Property = __gpuproof_torch::Property;
  long get(Property property) const { return __gpuproof_torch::get(__handle, property); }
  void define(Property property, long value) const {
    __gpuproof_torch::define(__handle, property, value);
  }
  bool isKnownContiguous() const { return __gpuproof_torch::is_known(is_contiguous()); }

  /// One with these sizes, which is like this one but for its layout.
  Tensor alike(IntArrayRef sizes, TensorOptions options) const {
    const Tensor made(__of(), __gpuproof_torch::tensor(sizes.__list));
    made.define(Property::Defined, 1);
    made.define(Property::Type, long(options.__type));
    made.define(Property::Device, long(options.__device.type()));
    return made;
  }

  /// The same elements in the same order, if this tensor is contiguous.
  Tensor reshaped(IntArrayRef sizes) const {
    const Tensor made = alike(sizes, options());
    for (const Property property : {Property::Contiguous, Property::Storage, Property::IsWhole})
      made.define(property, get(property));
    return made;
  }

  const Tensor &become(const Tensor &other) const {
    __gpuproof_torch::note_resize(__handle);
    __gpuproof_torch::note_write();
    __handle = other.__handle;
    return *this;
  }

  void *elements(long elementBytes) const {
    return __gpuproof_torch::data(get(Property::Storage), sizes().__list, elementBytes,
                                  get(Property::IsWhole),
                                  isKnownContiguous() ? 1 : get(Property::Contiguous));
  }

public:
  struct __of {};
  mutable long __handle;

  Tensor(__of, long handle) : __handle(handle) {}
  Tensor() : Tensor(__unknown()) { define(Property::Defined, 0); }
  static Tensor __unknown() { return {__of(), __gpuproof_torch::unknown()}; }

  /// A new allocation. `contiguous` is that property, where the options name no layout.
  static Tensor __allocate(IntArrayRef sizes, TensorOptions options, long contiguous = 1) {
    const Tensor made = __unknown().alike(sizes, options);
    made.define(Property::Contiguous, options.__format == MemoryFormat::Preserve ? contiguous
                                      : options.__format == MemoryFormat::Contiguous
                                          ? 1
                                          : __gpuproof_torch::unknown());
    made.define(Property::IsWhole, 1);
    made.define(Property::StorageOffset, 0);
    return made;
  }
  Tensor __allocate_like(TensorOptions given) const {
    return __allocate(sizes(), options().merge_in(given),
                      isKnownContiguous() ? 1 : get(Property::Contiguous));
  }

  // Sizes and strides.
  IntArrayRef sizes() const { return {IntArrayRef::__of(), __gpuproof_torch::sizes(__handle)}; }
  int64_t dim() const { return sizes().size(); }
  int64_t ndimension() const { return dim(); }
  int64_t numel() const { return __gpuproof_torch::product(sizes().__list); }
  int64_t size(int64_t axis) const {
    TORCH_CHECK(axis < 0 ? -axis <= dim() : axis < dim());
    return sizes()[axis];
  }
  bool is_same_size(const Tensor &other) const { return sizes() == other.sizes(); }

  // PyTorch lets an axis of size 1 have any stride, which no index within it shows.
  int64_t stride(int64_t axis) const {
    const bool isRowMajor = isKnownContiguous();
    if (isRowMajor && __gpuproof_torch::is_known(axis == -1))
      return 1;
    if (!isRowMajor) {
      __gpuproof_torch::note_strides(get(Property::Storage));
      const long all = __gpuproof_torch::strides(__handle);
      const bool countsBack = sizes().__has_length() && __gpuproof_torch::is_known(axis >= 0);
      return __gpuproof_torch::element(all, countsBack ? axis - dim() : axis);
    }
    if (!__gpuproof_torch::is_constant(axis < 0 ? axis : axis - dim()))
      return __gpuproof_torch::unknown();
    int64_t step = 1;
    for (int64_t inner = -1; inner > (axis < 0 ? axis : axis - dim()); --inner)
      step *= sizes()[inner];
    return step;
  }
  IntArrayRef strides() const {
    if (!sizes().__has_length()) {
      __gpuproof_torch::note_strides(get(Property::Storage));
      return {IntArrayRef::__of(), __gpuproof_torch::unknown()};
    }
    int64_t all[8];
    for (int64_t axis = 0; axis < dim(); ++axis)
      all[axis] = stride(axis);
    return {all, size_t(dim())};
  }
  bool is_contiguous() const { return get(Property::Contiguous) != 0; }
  bool is_contiguous(MemoryFormat format) const {
    if (format == MemoryFormat::Contiguous)
      return is_contiguous();
    __gpuproof_torch::note_strides(get(Property::Storage));
    return __gpuproof_torch::unknown();
  }
  bool is_non_overlapping_and_dense() const { return is_contiguous(MemoryFormat::ChannelsLast); }
  MemoryFormat suggest_memory_format() const {
    return isKnownContiguous() ? MemoryFormat::Contiguous
                               : MemoryFormat(__gpuproof_torch::unknown());
  }
  int64_t storage_offset() const { return get(Property::StorageOffset); }

  // Other properties.
  bool defined() const { return get(Property::Defined) != 0; }
  bool requires_grad() const { return get(Property::RequiresGradient) != 0; }
  ScalarType scalar_type() const { return ScalarType(get(Property::Type)); }
  caffe2::TypeMeta dtype() const { return {scalar_type()}; }
  int64_t element_size() const { return elementSize(scalar_type()); }
  size_t itemsize() const { return element_size(); }
  size_t nbytes() const { return numel() * element_size(); }
  bool is_floating_point() const { return isFloatingType(scalar_type()); }
  bool is_complex() const { return isComplexType(scalar_type()); }
  Device device() const { return {DeviceType(get(Property::Device)), get_device()}; }
  DeviceIndex get_device() const { return get(Property::DeviceIndex); }
  DeviceIndex get_device_index() const { return get_device(); }
  bool is_cuda() const { return device().is_cuda(); }
  bool is_cpu() const { return device().is_cpu(); }
  bool is_sparse() const { return __gpuproof_torch::unknown(); }
  bool is_pinned() const { return __gpuproof_torch::unknown(); }
  TensorOptions options() const { return TensorOptions(scalar_type()).device(device()); }
  TensorOptions type() const { return options(); }

  // The elements.
  void *data_ptr() const {
#define __GPUPROOF_EACH(name, number, bytes, T)                                                    \
  if (__gpuproof_torch::is_known(scalar_type() == k##name))                                        \
    return elements(bytes);
    __GPUPROOF_SCALAR_TYPES(__GPUPROOF_EACH)
#undef __GPUPROOF_EACH
    return elements(get(Property::Type));
  }
  template <class T> T *data_ptr() const {
    TORCH_CHECK(scalar_type() == CppTypeToScalarType<std::remove_const_t<T>>::value);
    return static_cast<T *>(elements(sizeof(T)));
  }
  void *mutable_data_ptr() const { return data_ptr(); }
  const void *const_data_ptr() const { return data_ptr(); }
  template <class T> T *mutable_data_ptr() const { return data_ptr<T>(); }
  template <class T> const T *const_data_ptr() const { return data_ptr<T>(); }
  template <class T> T *data() const { return data_ptr<T>(); }
  Scalar item() const { return {}; }
  template <class T> T item() const { return item().to<T>(); }

  template <class T, size_t N> TensorAccessor<T, N> accessor() const {
    TORCH_CHECK(dim() == N);
    return {data_ptr<T>(), sizes().data(), strides().data()};
  }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  GenericPackedTensorAccessor<T, N, Traits, Index> packed_accessor() const {
    TORCH_CHECK(dim() == N);
    return {data_ptr<T>(), sizes().data(), strides().data()};
  }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const {
    return packed_accessor<T, N, Traits, int32_t>();
  }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const {
    return packed_accessor<T, N, Traits>();
  }

  // What may give the tensor itself is taken to do so, since that is when it overlaps.
  Tensor contiguous(MemoryFormat format = MemoryFormat::Contiguous) const {
    const Tensor made = reshaped(sizes());
    made.define(Property::Contiguous, __gpuproof_torch::is_known(format == MemoryFormat::Contiguous)
                                          ? 1
                                          : __gpuproof_torch::unknown());
    return made;
  }
  Tensor to(TensorOptions given, bool = false, bool copies = false) const {
    const Tensor made = __allocate_like(given);
    if (!__gpuproof_torch::is_known(copies)) {
      made.define(Property::Storage, get(Property::Storage));
      made.define(Property::IsWhole, get(Property::IsWhole));
    }
    return made;
  }
  Tensor to(Device device, ScalarType type, bool = false, bool copies = false) const {
    return to(TensorOptions(device).dtype(type), false, copies);
  }
  Tensor to(const Tensor &other) const { return to(other.options()); }
  Tensor toType(ScalarType type) const { return to(type); }
  Tensor type_as(const Tensor &other) const { return to(other); }
  Tensor cuda() const { return to(kCUDA); }
  Tensor cpu() const { return to(kCPU); }
  Tensor pin_memory() const { return cpu(); }
  Tensor detach() const { return *this; }
  Tensor clone(optional<MemoryFormat> format = nullopt) const {
    return __allocate_like(format.value_or(MemoryFormat::Preserve));
  }

  Tensor view(IntArrayRef given) const {
    if (!given.__has_length())
      return __unknown();
    int64_t all[8], product = 1, *inferred = nullptr;
    for (size_t axis = 0; axis < given.size(); ++axis)
      if (all[axis] = given[axis]; __gpuproof_torch::is_known(all[axis] == -1))
        inferred = &all[axis];
      else
        product *= all[axis];
    if (inferred) {
      TORCH_CHECK(product > 0 && numel() % product == 0);
      *inferred = numel() / product;
    } else if (sizes().__has_length()) {
      TORCH_CHECK(product == numel());
    }
    return reshaped({all, given.size()});
  }
  Tensor view(std::initializer_list<int64_t> given) const { return view(IntArrayRef(given)); }
  Tensor view(ScalarType) const { return __unknown(); }
  Tensor view_as(const Tensor &other) const { return reshaped(other.sizes()); }
  Tensor reshape(IntArrayRef given) const { return view(given); }
  Tensor reshape_as(const Tensor &other) const { return view_as(other); }
  Tensor flatten() const { return reshaped(numel()); }
  Tensor flatten(int64_t, int64_t = -1) const { return __unknown(); }
  Tensor unsqueeze(int64_t place) const {
    if (!sizes().__has_length() || !__gpuproof_torch::is_constant(place) || dim() == 8)
      return __unknown();
    int64_t all[8];
    place += place < 0 ? dim() + 1 : 0;
    for (int64_t axis = 0; axis <= dim(); ++axis)
      all[axis] = axis == place ? 1 : size(axis < place ? axis : axis - 1);
    return reshaped({all, size_t(dim() + 1)});
  }

  Tensor new_empty(IntArrayRef sizes, TensorOptions given = {}) const {
    return __allocate(sizes, options().merge_in(given));
  }
  Tensor new_zeros(IntArrayRef sizes, TensorOptions given = {}) const {
    return new_empty(sizes, given);
  }
  Tensor new_ones(IntArrayRef sizes, TensorOptions given = {}) const {
    return new_empty(sizes, given);
  }
  Tensor new_full(IntArrayRef sizes, Scalar, TensorOptions given = {}) const {
    return new_empty(sizes, given);
  }

  // It keeps its strides if it has those sizes already.
  const Tensor &resize_(IntArrayRef sizes) const {
    const Tensor made =
        __allocate(sizes, options(), isKnownContiguous() ? 1 : get(Property::Contiguous));
    made.define(Property::IsWhole, 0);
    return become(made);
  }
  const Tensor &resize_as_(const Tensor &other) const { return resize_(other.sizes()); }
  void reset() { *this = Tensor(); }

#define __GPUPROOF_EACH(name)                                                                      \
  template <class... A> Tensor &name(const A &...) const {                                         \
    return const_cast<Tensor &>(become(__unknown()));                                              \
  }
  __GPUPROOF_EACH(set_);
  __GPUPROOF_EACH(squeeze_);
  __GPUPROOF_EACH(t_);
  __GPUPROOF_EACH(transpose_);
  __GPUPROOF_EACH(unsqueeze_);
#undef __GPUPROOF_EACH

  Tensor &__written() const { return __gpuproof_torch::note_write(), const_cast<Tensor &>(*this); }
#define __GPUPROOF_EACH(name)                                                                      \
  template <class... A> Tensor &name(const A &...) const { return __written(); }
  __GPUPROOF_EACH(add_);
  __GPUPROOF_EACH(addmm_);
  __GPUPROOF_EACH(clamp_);
  __GPUPROOF_EACH(copy_);
  __GPUPROOF_EACH(div_);
  __GPUPROOF_EACH(fill_);
  __GPUPROOF_EACH(index_add_);
  __GPUPROOF_EACH(masked_fill_);
  __GPUPROOF_EACH(mul_);
  __GPUPROOF_EACH(scatter_);
  __GPUPROOF_EACH(sub_);
  __GPUPROOF_EACH(zero_);
  __GPUPROOF_EACH(record_stream);
  __GPUPROOF_EACH(operator+=);
  __GPUPROOF_EACH(operator-=);
  __GPUPROOF_EACH(operator*=);
  __GPUPROOF_EACH(operator/=);
#undef __GPUPROOF_EACH
  template <class T>
  Tensor &index_put_(std::initializer_list<indexing::TensorIndex>, const T &) const {
    return __written();
  }

#define __GPUPROOF_EACH(name)                                                                      \
  template <class... A> Tensor name(const A &...) const {                                          \
    return __allocate(sizes(), ScalarType(__gpuproof_torch::unknown()),                            \
                      __gpuproof_torch::unknown());                                                \
  }
  __GPUPROOF_POINTWISE(__GPUPROOF_EACH);
#undef __GPUPROOF_EACH
#define __GPUPROOF_EACH(name)                                                                      \
  template <class... A> Tensor name(const A &...) const { return __unknown(); }                    \
  template <class... A> Tensor name(std::initializer_list<int64_t>, const A &...) const {          \
    return __unknown();                                                                            \
  }
  __GPUPROOF_UNFOLLOWED(__GPUPROOF_EACH);
#undef __GPUPROOF_EACH
  Tensor index(std::initializer_list<indexing::TensorIndex>) const { return __unknown(); }
  template <class T> Tensor operator[](const T &) const { return __unknown(); }
  Tensor operator-() const { return neg(); }
  Tensor max() const { return __unknown(); }
  Tensor min() const { return __unknown(); }
#define __GPUPROOF_EACH(name)                                                                      \
  std::tuple<Tensor, Tensor> name(int64_t, int64_t = 0, bool = false, bool = false) const {        \
    return {__unknown(), __unknown()};                                                             \
  }
  __GPUPROOF_EACH(max);
  __GPUPROOF_EACH(min);
  __GPUPROOF_EACH(sort);
  __GPUPROOF_EACH(topk);
#undef __GPUPROOF_EACH
};

using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

} // namespace at
