// Clang's transformations of types, under names that stay. The host's library may take their own
// names for its classes, so this header comes before any of its headers.
#pragma once

template <class T> using __gpuproof_unsigned = __make_unsigned(T);
template <class T> using __gpuproof_referee = __remove_reference_t(T);
template <class T> using __gpuproof_plain = __decay(T);
