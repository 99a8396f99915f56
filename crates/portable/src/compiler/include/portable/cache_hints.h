// Loads and stores with a hint for the caches, of any type. Those that pass a cache by are left out,
// since programs rely on them to see other blocks' writes.
#pragma once

template <class __T> __CUDA_DEVICE __T __cuda_load(const __T *from) { return *from; }
template <class __T, class __U> __CUDA_DEVICE void __cuda_store(__T *to, __U value) { *to = value; }

#define __ldg __cuda_load
#define __ldca __cuda_load
#define __ldcs __cuda_load
#define __ldlu __cuda_load
#define __stwb __cuda_store
#define __stcs __cuda_store
