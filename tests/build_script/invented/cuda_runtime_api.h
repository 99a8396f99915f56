/* An invented API with one of each thing that the generator must get right. */
#define CUDART_VERSION 13000

/** \defgroup TOY_TYPES Types */
enum cudaError { cudaSuccess, cudaErrorToy, cudaErrorApiFailureBase = 10000 };
typedef enum cudaError cudaError_t;
enum cudaMemoryType { cudaMemoryTypeToy };
enum __attribute__((packed)) cudaSmall { cudaSmallOne = 1, cudaSmallAgain = 1 };
enum cudaWide { cudaWideHigh = 1ULL << 40 };
typedef enum cudaSigned_enum { cudaSignedLow = -1, cudaSignedMax = 0x7fffffff } cudaSigned;
enum cudaToyFlags { cudaToyRed = 1, cudaToyBlue = 2 };
enum { cudaLoose = 1ULL << 33 };

typedef int cudaOrdinal;
typedef struct cudaToy_st *cudaToy;

struct cudaBits {
  unsigned long long wide : 40;
  int tilt : 3;
  unsigned flag : 1;
};

struct cudaMemLocation {
  int id;
};

struct cudaEither {
  int type;
  union {
    char small;
    long long large[2];
    struct {
      short low, high;
    };
  };
};

#define cudaLowest ((int)0x80000000)
#define cudaAllOnes (~0u)
#define cudaWrapped ((unsigned char)-1)
#define cudaNoOrdinal ((cudaOrdinal)-1)
#define cudaFirstToy ((cudaToy)0x1)
#define cudaBelowZero -0.5

/** \defgroup TOY_CALLS Calls */
cudaError_t cudaPlay(cudaToy toy, enum cudaSmall how);
cudaError_t cudaLabelled(void) __asm__("cudaLabelled_v7");
cudaError_t cudaWait_ptsz(void (*done)(cudaError_t));
extern const int cudaToyCount;
int printf(const char *, ...);
