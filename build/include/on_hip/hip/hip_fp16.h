/* RCCL includes it, and takes nothing from it. */
