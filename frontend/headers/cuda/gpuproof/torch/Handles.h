// The functions through which the reader of host code keeps what is known of tensors.
//
// A handle stands for a tensor or for a list of numbers. Each of its properties is a constant of
// the run. One that was not defined is open if the handle is the caller's, and otherwise lost.
#pragma once

#include "Macros.h"

namespace __gpuproof_torch {

enum Property {
  Type,
  Device,
  DeviceIndex,
  /// Each of these is true unless it is 0.
  Defined,
  Contiguous,
  RequiresGradient,
  /// The handle that stands for the storage, and whether the tensor is all of a new allocation.
  Storage,
  IsWhole,
  StorageOffset,
};

/// A lost value, or a handle of which nothing is known.
long unknown() noexcept;
long get(const long &handle, int property) noexcept;
/// Only for a handle that has just been made, and on all paths alike.
void define(long handle, int property, long value) noexcept;

long tensor(long sizes) noexcept;
long sizes(const long &tensor) noexcept;
long strides(const long &tensor) noexcept;

long list(const long *elements, long count) noexcept;
long length(long list) noexcept;
/// A negative index counts from the end.
long element(long list, long index) noexcept;
long product(long list) noexcept;

/// The first element. The storage holds the product of the sizes. `contiguous` is that property,
/// unless it is known to be true.
void *data(long storage, long sizes, long elementBytes, long isWhole, long contiguous) noexcept;
/// The program has asked for strides that are not known, and so does not count on contiguity.
void note_strides(long storage) noexcept;
/// The tensor's sizes or strides have changed, for all who hold it.
void note_resize(long tensor) noexcept;
/// The elements of any tensor may have changed.
void note_write() noexcept;

// What the reader knows here. They choose between two true descriptions, the second less exact.
bool is_constant(long value) noexcept;
bool is_known(bool condition) noexcept;

/// Python may call the function, with any arguments.
void export_function(void (*function)()) noexcept;

} // namespace __gpuproof_torch
