/* cuTENSORMp's header includes NCCL's for this one handle. */
typedef struct ncclComm *ncclComm_t;
