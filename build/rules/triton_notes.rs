//! Who owns what in Triton's API, as the source of r24.08 has it. A note may have several names.

use super::Notes;

pub const TRITON_NOTES: Notes = &[
    (
        &["TRITONSERVER_MemoryType"],
        "Where a tensor's buffer lies. It goes with a memory type id: the GPU's ordinal, or 0 on the host.",
    ),
    (&["TRITONSERVER_MEMORY_CPU"], "Ordinary pageable host memory."),
    (
        &["TRITONSERVER_MEMORY_CPU_PINNED"],
        "Page-locked host memory, which a GPU can copy without staging.",
    ),
    (&["TRITONSERVER_MEMORY_GPU"], "Memory on the GPU that the memory type id names."),
    (
        &["TRITONSERVER_TYPE_BYTES"],
        "Each element is its length, as a little-endian `u32`, and then that many bytes, with no padding.",
    ),
    // Errors, parameters and messages.
    (
        &["TRITONSERVER_ErrorNew"],
        "Makes an error, with a copy of the message. Return it to Triton from an entry point or a callback, or free it with `TRITONSERVER_ErrorDelete`.",
    ),
    (&["TRITONSERVER_ErrorMessage"], "Lends the text until the error is deleted."),
    (
        &[
            "TRITONSERVER_DataTypeString",
            "TRITONSERVER_MemoryTypeString",
            "TRITONSERVER_ParameterTypeString",
            "TRITONSERVER_InstanceGroupKindString",
            "TRITONSERVER_ErrorCodeString",
            "TRITONSERVER_InferenceTraceLevelString",
            "TRITONSERVER_InferenceTraceActivityString",
        ],
        "The string is static. Do not free it.",
    ),
    (
        &["TRITONSERVER_ParameterNew"],
        "Makes a parameter, with copies of the name and the value; null for a type that it does not take. Free it with `TRITONSERVER_ParameterDelete`.",
    ),
    (
        &["TRITONSERVER_ParameterBytesNew"],
        "Makes a parameter that borrows the bytes for as long as it lives. Free it with `TRITONSERVER_ParameterDelete`.",
    ),
    (
        &[
            "TRITONSERVER_ErrorDelete",
            "TRITONSERVER_ParameterDelete",
            "TRITONSERVER_MessageDelete",
            "TRITONSERVER_MetricsDelete",
            "TRITONSERVER_BufferAttributesDelete",
            "TRITONSERVER_ServerOptionsDelete",
            "TRITONSERVER_MetricArgsDelete",
            "TRITONBACKEND_ModelInstanceResponseStatisticsDelete",
        ],
        "Frees one that you own, and with it all that it has lent. Never pass one that was only lent to you.",
    ),
    (
        &["TRITONSERVER_MessageNewFromSerializedJson"],
        "Makes a message, with a copy of the text. Free it with `TRITONSERVER_MessageDelete`.",
    ),
    (&["TRITONSERVER_MessageSerializeToJson"], "Lends the text until the message is deleted."),
    (
        &[
            "TRITONSERVER_ServerMetadata",
            "TRITONSERVER_ServerModelMetadata",
            "TRITONSERVER_ServerModelStatistics",
            "TRITONSERVER_ServerModelConfig",
            "TRITONSERVER_ServerModelIndex",
            "TRITONBACKEND_ModelConfig",
            "TRITONREPOAGENT_ModelConfig",
        ],
        "Makes a message that is yours: free it with `TRITONSERVER_MessageDelete`. On failure there is none.",
    ),
    (
        &["TRITONSERVER_BufferAttributesNew"],
        "Makes attributes that describe host memory. Free them with `TRITONSERVER_BufferAttributesDelete`.",
    ),
    (&["TRITONSERVER_BufferAttributesSetCudaIpcHandle"], "Copies the handle's 64 bytes."),
    (
        &["TRITONSERVER_BufferAttributesCudaIpcHandle"],
        "Lends the handle until the attributes change or are deleted; null if none was set.",
    ),
    // The server.
    (
        &["TRITONSERVER_ServerOptionsNew"],
        "Makes options, whose setters copy every string. Free them with `TRITONSERVER_ServerOptionsDelete`.",
    ),
    (
        &["TRITONSERVER_ServerOptionsSetModelLoadRetryCount"],
        "A loaded `TRITONSERVER_ServerOptionsNew` sets this to 0. After a linked one, always call this, if only with 0: the library leaves the count uninitialised.",
    ),
    (
        &["TRITONSERVER_ServerOptionsSetEnablePeerAccess"],
        "After a linked `TRITONSERVER_ServerOptionsNew`, call this wherever the library has it: the setting starts uninitialised.",
    ),
    (
        &["TRITONSERVER_ServerOptionsSetStrictModelConfig"],
        "Pass `false` to have configurations completed, as the stock server does. The library starts with `true`.",
    ),
    (
        &[
            "TRITONSERVER_ServerOptionsSetPinnedMemoryPoolByteSize",
            "TRITONSERVER_ServerOptionsSetGpuMetrics",
        ],
        "The default is harmless on a host with no GPU driver, where Triton only warns.",
    ),
    (
        &["TRITONSERVER_ServerNew"],
        "Makes a server; free it with `TRITONSERVER_ServerDelete`. The options stay yours, and on failure there is no server. With options from a linked `TRITONSERVER_ServerOptionsNew`, it can hang when a model fails to load, unless `TRITONSERVER_ServerOptionsSetModelLoadRetryCount` was called on them.",
    ),
    (
        &["TRITONSERVER_ServerDelete"],
        "Stops the server and frees it. While any request has not been deleted, it fails after the exit timeout, and then nothing is freed.",
    ),
    (
        &[
            "TRITONSERVER_ServerRegisterModelRepository",
            "TRITONSERVER_ServerLoadModelWithParameters",
        ],
        "Borrows the parameters for the call. They stay yours to delete.",
    ),
    (
        &[
            "TRITONSERVER_ServerModelBatchProperties",
            "TRITONSERVER_ServerModelTransactionProperties",
        ],
        "The last argument may be null. It gets nothing that you must free.",
    ),
    (
        &["TRITONSERVER_ResponseAllocatorNew"],
        "Makes an allocator. Free it with `TRITONSERVER_ResponseAllocatorDelete`, after every request and response that uses it.",
    ),
    (
        &["TRITONSERVER_ResponseAllocatorDelete"],
        "Frees the allocator. No request or response that uses it may be left.",
    ),
    // Requests and responses, as a client has them.
    (
        &["TRITONSERVER_InferenceRequestNew"],
        "Makes a request, which keeps its model loaded and whose setters copy every string and shape. Free it with `TRITONSERVER_InferenceRequestDelete`. On failure there is none.",
    ),
    (
        &["TRITONSERVER_InferenceRequestDelete"],
        "Frees a request that was never sent, was rejected, or has been released to you.",
    ),
    (
        &["TRITONSERVER_InferenceRequestId", "TRITONSERVER_InferenceRequestCorrelationIdString"],
        "Lends the string until it is set again or the request is deleted.",
    ),
    (
        &[
            "TRITONSERVER_InferenceRequestAppendInputData",
            "TRITONSERVER_InferenceRequestAppendInputDataWithHostPolicy",
            "TRITONSERVER_InferenceRequestAppendInputDataWithBufferAttributes",
        ],
        "Borrows the data without copying: keep them unchanged until the request is released, or the input or its data are removed.",
    ),
    (
        &[
            "TRITONSERVER_InferenceRequestRemoveInput",
            "TRITONSERVER_InferenceRequestRemoveAllInputs",
            "TRITONSERVER_InferenceRequestRemoveAllInputData",
        ],
        "Ends the request's borrow of the data, which stay yours to free.",
    ),
    (
        &["TRITONSERVER_InferenceRequestSetReleaseCallback"],
        "The callback gives the request back to you when its flags have `TRITONSERVER_REQUEST_RELEASE_ALL`. Responses may still come after that. Keep its context until then.",
    ),
    (
        &["TRITONSERVER_InferenceRequestSetResponseCallback"],
        "The callback may run any number of times. Each response is yours to delete, and is null when only flags are sent. Keep its context until the flags have `TRITONSERVER_RESPONSE_COMPLETE_FINAL`, and the allocator until the last response is deleted.",
    ),
    (
        &["TRITONSERVER_InferenceRequestCancel", "TRITONSERVER_InferenceRequestIsCancelled"],
        "Only for a request that has been sent and not yet deleted. A cancelled one still gets its release and its final response.",
    ),
    (
        &["TRITONSERVER_ServerInferAsync"],
        "Takes the request until its release callback, and the trace until the trace's. On failure the request is still yours and its callbacks never run; a trace is then not released if the request was invalid, so free it yourself unless its callback has run.",
    ),
    (
        &["TRITONSERVER_InferenceResponseDelete"],
        "Frees the response, and has the allocator release its buffers.",
    ),
    (
        &["TRITONSERVER_InferenceResponseError"],
        "The returned error is the response's own failure, and is yours to delete. The header says that the response owns it, but the library makes a new one on each call.",
    ),
    (
        &[
            "TRITONSERVER_InferenceResponseModel",
            "TRITONSERVER_InferenceResponseId",
            "TRITONSERVER_InferenceResponseParameter",
            "TRITONSERVER_InferenceResponseOutput",
            "TRITONSERVER_InferenceResponseOutputClassificationLabel",
        ],
        "What it points to is lent until the response is deleted.",
    ),
    // Traces and metrics.
    (
        &["TRITONSERVER_InferenceTraceNew", "TRITONSERVER_InferenceTraceTensorNew"],
        "Makes a trace. Once it has gone with a request, free it with `TRITONSERVER_InferenceTraceDelete` only in or after its release callback.",
    ),
    (
        &["TRITONSERVER_InferenceTraceSpawnChildTrace"],
        "Makes a trace that is yours, with the parent's callbacks and context. Send it with a request, or free it with `TRITONSERVER_InferenceTraceDelete`.",
    ),
    (
        &["TRITONSERVER_InferenceTraceDelete"],
        "Frees a trace that was never sent, or has been released to you.",
    ),
    (&["TRITONSERVER_InferenceTraceSetContext"], "Copies the string."),
    (
        &[
            "TRITONSERVER_InferenceTraceModelName",
            "TRITONSERVER_InferenceTraceRequestId",
            "TRITONSERVER_InferenceTraceContext",
        ],
        "Lends the string until it changes or the trace is deleted.",
    ),
    (
        &["TRITONSERVER_ServerMetrics"],
        "Makes an object that is yours: free it with `TRITONSERVER_MetricsDelete`.",
    ),
    (
        &["TRITONSERVER_MetricsFormatted"],
        "Lends the text until the next call on these metrics, or until they are deleted.",
    ),
    (
        &["TRITONSERVER_MetricFamilyNew"],
        "Makes a family, with copies of the strings. Free it with `TRITONSERVER_MetricFamilyDelete`, after its metrics. On failure there is none.",
    ),
    (
        &["TRITONSERVER_MetricFamilyDelete"],
        "Frees the family. It fails, and frees nothing, while the family has a metric.",
    ),
    (
        &["TRITONSERVER_MetricArgsNew"],
        "Makes arguments, which copy the buckets that they are given. Free them with `TRITONSERVER_MetricArgsDelete`.",
    ),
    (
        &["TRITONSERVER_MetricNew", "TRITONSERVER_MetricNewWithArgs"],
        "Makes a metric; free it with `TRITONSERVER_MetricDelete`, before its family. The labels must be strings; they and any arguments are copied, and stay yours. On failure there is none.",
    ),
    (&["TRITONSERVER_MetricDelete"], "Frees the metric. Its family must still be live."),
    // Backends.
    (
        &["TRITONBACKEND_ApiVersion", "TRITONREPOAGENT_ApiVersion", "TRITONCACHE_ApiVersion"],
        "The same in every supported server, so comparing it tells nothing. `Api::missing` says what a server lacks.",
    ),
    (
        &[
            "TRITONBACKEND_BackendName",
            "TRITONBACKEND_BackendConfig",
            "TRITONBACKEND_BackendArtifacts",
            "TRITONBACKEND_BackendMemoryManager",
        ],
        "Lends it for as long as the backend is loaded. Do not delete it.",
    ),
    (
        &[
            "TRITONBACKEND_ModelName",
            "TRITONBACKEND_ModelRepository",
            "TRITONBACKEND_ModelServer",
            "TRITONBACKEND_ModelBackend",
        ],
        "Lends it for as long as the model is loaded. Do not delete it.",
    ),
    (
        &[
            "TRITONBACKEND_ModelInstanceName",
            "TRITONBACKEND_ModelInstanceHostPolicy",
            "TRITONBACKEND_ModelInstanceProfileName",
            "TRITONBACKEND_ModelInstanceSecondaryDeviceProperties",
            "TRITONBACKEND_ModelInstanceModel",
        ],
        "Lends it for as long as the instance lives. Do not delete it.",
    ),
    (
        &[
            "TRITONBACKEND_BackendSetState",
            "TRITONBACKEND_ModelSetState",
            "TRITONBACKEND_ModelInstanceSetState",
            "TRITONREPOAGENT_SetState",
            "TRITONREPOAGENT_ModelSetState",
        ],
        "Triton only keeps the pointer. Free what it points to in the matching `Finalize` entry point.",
    ),
    (
        &[
            "TRITONBACKEND_BackendState",
            "TRITONBACKEND_ModelState",
            "TRITONBACKEND_ModelInstanceState",
            "TRITONREPOAGENT_State",
            "TRITONREPOAGENT_ModelState",
        ],
        "Gives the pointer that you set, which is still yours; null if you set none.",
    ),
    (
        &["TRITONBACKEND_ModelSetConfig"],
        "Copies the configuration. The message stays yours to delete.",
    ),
    (
        &["TRITONBACKEND_ModelReportMemoryUsage", "TRITONBACKEND_ModelInstanceReportMemoryUsage"],
        "Reads the attributes during the call. They stay yours to delete.",
    ),
    (
        &["TRITONBACKEND_MemoryManagerAllocate"],
        "The buffer is yours: free it with `TRITONBACKEND_MemoryManagerFree`. On failure there is none.",
    ),
    (
        &["TRITONBACKEND_MemoryManagerFree"],
        "Frees a buffer of this manager. Pass the memory type and id that it was allocated with.",
    ),
    (
        &[
            "TRITONBACKEND_RequestId",
            "TRITONBACKEND_RequestCorrelationIdString",
            "TRITONBACKEND_RequestParameter",
            "TRITONBACKEND_RequestInputName",
            "TRITONBACKEND_RequestInput",
            "TRITONBACKEND_RequestInputByIndex",
            "TRITONBACKEND_RequestOutputName",
            "TRITONBACKEND_RequestTrace",
            "TRITONBACKEND_InputProperties",
            "TRITONBACKEND_InputPropertiesForHostPolicy",
            "TRITONBACKEND_InputBufferAttributes",
        ],
        "What it points to is lent until the request is released. Do not delete it.",
    ),
    (
        &["TRITONBACKEND_InputBuffer", "TRITONBACKEND_InputBufferForHostPolicy"],
        "Lends the buffer until the request is released. An input may come in several buffers, and those that came over HTTP are misaligned: copy the bytes, and never cast one to a slice of wider elements.",
    ),
    (
        &["TRITONBACKEND_RequestRelease"],
        "Gives the request back, and ends all that it has lent. On failure it is still yours.",
    ),
    (
        &["TRITONBACKEND_ResponseFactoryNew"],
        "Makes a factory, which outlives the request and keeps the model loaded. Free it with `TRITONBACKEND_ResponseFactoryDelete`.",
    ),
    (
        &["TRITONBACKEND_ResponseFactoryDelete"],
        "Frees the factory. It sends nothing, so send the FINAL flag first.",
    ),
    (
        &["TRITONBACKEND_ResponseFactorySendFlags"],
        "The factory stays yours. Nothing may be sent after the FINAL flag.",
    ),
    (
        &["TRITONBACKEND_ResponseNew", "TRITONBACKEND_ResponseNewFromFactory"],
        "Makes a response, whose setters copy every string and shape. Pass it to `TRITONBACKEND_ResponseSend`, or else to `TRITONBACKEND_ResponseDelete`. On failure it is null.",
    ),
    (&["TRITONBACKEND_ResponseDelete"], "Frees a response that was not sent."),
    (
        &["TRITONBACKEND_ResponseSend"],
        "Takes the response, even when it fails. `error` is copied: you still own it, and must delete it.",
    ),
    (
        &[
            "TRITONBACKEND_ResponseOutput",
            "TRITONBACKEND_OutputBuffer",
            "TRITONBACKEND_OutputBufferAttributes",
            "TRITONBACKEND_InferenceResponseOutput",
            "TRITONBACKEND_InferenceResponseOutputByName",
        ],
        "What it points to belongs to the response, and is lent until that is sent or deleted.",
    ),
    (
        &[
            "TRITONBACKEND_StateNew",
            "TRITONBACKEND_StateBuffer",
            "TRITONBACKEND_StateBufferAttributes",
        ],
        "What it points to belongs to the sequence. Use it only until the request is released, and do not delete it.",
    ),
    (
        &["TRITONBACKEND_ModelInstanceResponseStatisticsNew"],
        "Makes an object that is yours, also after it has been reported: free it with `TRITONBACKEND_ModelInstanceResponseStatisticsDelete`.",
    ),
    (
        &[
            "TRITONBACKEND_ModelInstanceResponseStatisticsSetModelInstance",
            "TRITONBACKEND_ModelInstanceResponseStatisticsSetError",
            "TRITONBACKEND_ModelInstanceResponseStatisticsSetResponseFactory",
        ],
        "Borrows it until the statistics have been reported.",
    ),
    (
        &["TRITONBACKEND_ModelInstanceReportStatistics"],
        "Call it once for each request, before the release. Times are `CLOCK_MONOTONIC` nanoseconds.",
    ),
    (
        &["TRITONBACKEND_ModelInstanceReportBatchStatistics"],
        "Call it once for each execution, with the sum of its requests' batch sizes.",
    ),
    (
        &["TRITONBACKEND_ModelInstanceExecute"],
        "On success the requests are yours, each to answer and release; the array is only lent. An error hands all of them back, so return one only if you have touched none.",
    ),
    (
        &["TRITONBACKEND_ModelFinalize"],
        "It also runs after a failed `TRITONBACKEND_ModelInitialize`, when the state may be null.",
    ),
    (&["TRITONBACKEND_ModelInstanceReady"], "Optional. Servers before r25.12 never call it."),
    // Repository agents and caches.
    (
        &["TRITONREPOAGENT_ModelRepositoryLocation", "TRITONREPOAGENT_ModelParameter"],
        "Lends the strings for the current entry point. Do not free them.",
    ),
    (
        &["TRITONREPOAGENT_ModelRepositoryLocationAcquire"],
        "Lends a scratch folder and its name. Give it back with `TRITONREPOAGENT_ModelRepositoryLocationRelease`.",
    ),
    (
        &["TRITONREPOAGENT_ModelRepositoryLocationRelease"],
        "Deletes the acquired folder with all that is in it, and ends the loan of its name.",
    ),
    (
        &["TRITONREPOAGENT_ModelRepositoryUpdate"],
        "Copies the name. The files are Triton's to read until the model has been unloaded or has failed to load.",
    ),
    (
        &["TRITONCACHE_CacheEntryAddBuffer", "TRITONCACHE_CacheEntrySetBuffer"],
        "Borrows the buffer until `TRITONCACHE_Copy` has returned. The attributes are read, and stay yours.",
    ),
    (
        &["TRITONCACHE_CacheEntryGetBuffer"],
        "Lends the buffer, which is null until one is set, and writes into attributes that are yours.",
    ),
    (&["TRITONCACHE_Copy"], "Copies between Triton and the entry's buffers, which stay yours."),
    (
        &["TRITONCACHE_CacheInsert"],
        "The key, the entry and the allocator are lent for the call. Failed responses are offered too.",
    ),
    (&["TRITONCACHE_CacheLookup"], "The key, the entry and the allocator are lent for the call."),
];
