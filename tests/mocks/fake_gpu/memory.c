/* Allocations, advice and pools. */

#include "common.h"

static struct Block {
  const char *start;
  size_t size;
  enum N(MemoryType) type;
  int is_read_mostly;
} blocks[256];
static int block_count;

static Status allocate(void **pointer, size_t size, enum N(MemoryType) type) {
  int index = __atomic_fetch_add(&block_count, 1, __ATOMIC_RELAXED);
  if (index >= COUNT(blocks) || size > 1 << 30) return EITHER(cudaErrorMemoryAllocation, hipErrorOutOfMemory);
  /* Never freed, so that no address comes twice. */
  blocks[index] = (struct Block){*pointer = calloc(size, 1), size, type};
  return OK;
}

static struct Block *block_of(const char *pointer) {
  for (struct Block *block = blocks; block < blocks + COUNT(blocks); block++)
    if (block->start <= pointer && pointer < block->start + block->size) return block;
  return NULL;
}

static Status release(void *pointer, int is_host) {
  struct Block *block = block_of(pointer);
  if (!block || is_host != (block->type == N(MemoryTypeHost))) return pointer ? INVALID : OK;
  block->size = 0;
  return OK;
}

Status N(Malloc)(void **pointer, size_t size) { return allocate(pointer, size, N(MemoryTypeDevice)); }
Status N(MallocManaged)(void **pointer, size_t size, unsigned flags) {
  return flags == N(MemAttachGlobal) ? allocate(pointer, size, N(MemoryTypeManaged)) : INVALID;
}
Status N(Free)(void *pointer) { return release(pointer, 0); }
Status EITHER(cudaFreeHost, hipHostFree)(void *pointer) { return release(pointer, 1); }

Status EITHER(cudaHostAlloc, hipHostMalloc)(void **pointer, size_t size, unsigned flags) {
  record("HostAlloc %s", flags == EITHER(cudaHostAllocMapped, hipHostMallocMapped) ? "mapped" : flags ? "other" : "plain");
  return allocate(pointer, size, N(MemoryTypeHost));
}
#ifndef HIP
Status cudaMallocHost(void **pointer, size_t size) { return cudaHostAlloc(pointer, size, 0); }
#endif

Status N(Memcpy)(void *to, const void *from, size_t size, enum N(MemcpyKind) kind) {
  struct Block *target = block_of(to), *source = block_of(from);
  if ((kind == N(MemcpyHostToDevice) && !target) || (kind == N(MemcpyDeviceToHost) && !source)) return INVALID;
  memcpy(to, from, size);
  return OK;
}
Status N(MemcpyAsync)(void *to, const void *from, size_t size, enum N(MemcpyKind) kind, Stream stream) {
  return N(Memcpy)(to, from, size, kind);
}

Status N(PointerGetAttributes)(EITHER(struct cudaPointerAttributes, hipPointerAttribute_t) *out, const void *pointer) {
  if (!out) return INVALID;
  struct Block *block = block_of(pointer);
  memset(out, 0, sizeof *out);
  out->type = block ? block->type : N(MemoryTypeUnregistered);
  out->device = block ? 0 : N(InvalidDeviceId);
  out->devicePointer = block ? (void *)pointer : NULL;
  out->hostPointer = out->type == N(MemoryTypeDevice) ? NULL : (void *)pointer;
#ifdef HIP
  out->isManaged = out->type == hipMemoryTypeManaged;
  out->allocationFlags = ~0u;
  /* Past a block's first byte it answers as HIP does on a host without HMM. */
  if (out->isManaged && pointer != block->start) out->type = hipMemoryTypeHost;
#endif
  return OK;
}

const char *location_name(struct N(MemLocation) location) {
  static __thread char name[32];
#ifdef HIP
  const char *kind = IS(location.type, MemLocationTypeDevice, "device") "other";
#else
  if (location.type == cudaMemLocationTypeHost) return "host";
  const char *kind = IS(location.type, MemLocationTypeDevice, "device") IS(location.type, MemLocationTypeHostNuma, "numa") "other";
#endif
  snprintf(name, sizeof name, "%s %d", kind, location.id);
  return name;
}

static const char *ordinal_name(int device) {
  return device == N(CpuDeviceId) ? "host" : location_name((struct N(MemLocation)){N(MemLocationTypeDevice), {device}});
}

static Status advise(const void *pointer, size_t size, enum N(MemoryAdvise) advice, const char *where) {
  struct Block *block = block_of(pointer);
  if (!block) return INVALID;
  block->is_read_mostly |= advice == N(MemAdviseSetReadMostly);
  if (advice == N(MemAdviseSetReadMostly)) return record("Advise %zu read-mostly", size);
  return record("Advise %zu %s %s", size, IS(advice, MemAdviseSetPreferredLocation, "prefer") "other", where);
}

#ifndef HIP
#if CUDA_13
#define LATEST(name) name
#else
#define LATEST(name) name##_v2
#endif
Status LATEST(cudaMemAdvise)(const void *pointer, size_t size, enum cudaMemoryAdvise advice, struct cudaMemLocation location) {
  return advise(pointer, size, advice, location_name(location));
}
Status LATEST(cudaMemPrefetchAsync)(const void *pointer, size_t size, struct cudaMemLocation location, unsigned flags, Stream stream) {
  return record("Prefetch %zu %s %p", size, location_name(location), stream);
}
#endif

#if !CUDA_13
Status N(MemAdvise)(const void *pointer, size_t size, enum N(MemoryAdvise) advice, int device) {
  return advise(pointer, size, advice, ordinal_name(device));
}
Status N(MemPrefetchAsync)(const void *pointer, size_t size, int device, Stream stream) {
  return record("Prefetch %zu %s %p", size, ordinal_name(device), stream);
}
#endif

Status N(MemRangeGetAttribute)(void *value, size_t size, enum N(MemRangeAttribute) attribute, const void *pointer, size_t length) {
  if (attribute != N(MemRangeAttributeReadMostly) || size != sizeof(int) || !block_of(pointer)) return INVALID;
  *(int *)value = block_of(pointer)->is_read_mostly;
  return OK;
}

Status N(MemPoolCreate)(N(MemPool_t) *pool, const struct N(MemPoolProps) *properties) {
  for (size_t index = 0; index < sizeof properties->reserved; index++)
    if (properties->reserved[index]) return INVALID;
  *pool = calloc(1, sizeof(enum N(MemAccessFlags)));
  return record("PoolCreate %s %s %s %p %zu", IS(properties->allocType, MemAllocationTypePinned, "pinned") "other",
                IS(properties->handleTypes, MemHandleTypePosixFileDescriptor, "descriptor") "other",
                location_name(properties->location), properties->win32SecurityAttributes, properties->maxSize);
}

/* A pool remembers the last entry of the list. */
Status N(MemPoolSetAccess)(N(MemPool_t) pool, const struct N(MemAccessDesc) *list, size_t count) {
  *(enum N(MemAccessFlags) *)pool = list[count - 1].flags;
  return record("PoolSetAccess %zu %s %s", count, location_name(list[count - 1].location),
                IS(list[count - 1].flags, MemAccessFlagsProtReadWrite, "read-write") "other");
}

Status N(MemPoolGetAccess)(enum N(MemAccessFlags) *flags, N(MemPool_t) pool, struct N(MemLocation) *location) {
  *flags = *(enum N(MemAccessFlags) *)pool;
  return record("PoolGetAccess %s", location_name(*location));
}
