/* Streams, events and graphs. All work is done at once. */

#include "common.h"

static int clock_ticks;
static N(GraphNode_t) captured_nodes[] = {(void *)0x31, (void *)0x32};

Status N(StreamCreate)(Stream *stream) { return *stream = calloc(1, 1), OK; }
Status N(StreamDestroy)(Stream stream) { return free(stream), OK; }
Status N(StreamSynchronize)(Stream stream) { return OK; }
Status N(EventCreate)(N(Event_t) *event) { return *event = calloc(1, sizeof(int)), OK; }
Status N(EventDestroy)(N(Event_t) event) { return free(event), OK; }
Status N(EventSynchronize)(N(Event_t) event) { return OK; }

Status N(EventRecord)(N(Event_t) event, Stream stream) {
  *(int *)event = __atomic_add_fetch(&clock_ticks, 1, __ATOMIC_RELAXED);
  return OK;
}

Status N(EventElapsedTime)(float *milliseconds, N(Event_t) start, N(Event_t) end) {
  *milliseconds = *(int *)end - *(int *)start;
  return OK;
}

Status N(StreamWaitEvent)(Stream stream, N(Event_t) event, unsigned flags) { return record("WaitEvent %u", flags); }

Status N(DeviceGetGraphMemAttribute)(int device, enum N(GraphMemAttributeType) attribute, void *bytes) {
  *(unsigned long long *)bytes = 0;
  return OK;
}

/* CUDA 12's forms are those of 12.0, which have no edge data. */
#if CUDA_13
#define EDGES(parameter) parameter,
#else
#define EDGES(parameter)
#endif

Status EITHER(cudaStreamGetCaptureInfo, hipStreamGetCaptureInfo_v2)(
    Stream stream, enum N(StreamCaptureStatus) *status, unsigned long long *id, N(Graph_t) *graph,
    const N(GraphNode_t) **nodes, EDGES(const cudaGraphEdgeData **edges) size_t *count) {
  *status = N(StreamCaptureStatusActive), *id = 77, *graph = (void *)0x20;
  *nodes = captured_nodes, *count = COUNT(captured_nodes);
  return record("CaptureInfo %p", stream);
}

Status N(StreamUpdateCaptureDependencies)(Stream stream, N(GraphNode_t) *nodes, EDGES(const cudaGraphEdgeData *edges) size_t count, unsigned flags) {
  return record("UpdateCapture %p %p %zu %s", stream, nodes[0], count, IS(flags, StreamSetCaptureDependencies, "set") "add");
}

Status EITHER(cudaGraphInstantiate, hipGraphInstantiateWithFlags)(N(GraphExec_t) *executable, N(Graph_t) graph, unsigned long long flags) {
  *executable = (void *)0x40;
  return record("Instantiate %p %s", graph, IS(flags, GraphInstantiateFlagAutoFreeOnLaunch, "auto-free") "other");
}

#ifdef HIP
Status hipGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph, hipGraphNode_t *node, hipGraphExecUpdateResult *result) {
#else
Status cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info) {
  cudaGraphNode_t *node = &info->errorNode;
  enum cudaGraphExecUpdateResult *result = &info->result;
  info->errorFromNode = NULL;
#endif
  *node = captured_nodes[1], *result = N(GraphExecUpdateErrorTopologyChanged);
  record("ExecUpdate %p %p", executable, graph);
  return N(ErrorGraphExecUpdateFailure);
}
