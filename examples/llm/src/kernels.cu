// The model's sizes, and `Weight`, come as macros. A grid's `y` is the token, and a block has 256 threads.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void
constexpr int QUERIES = HEADS * HEAD, KEYS = KEY_HEADS * HEAD, PROJECTIONS = QUERIES + 2 * KEYS;

// All that changes from one pass to the next, so that a captured pass serves every token of every sequence.
struct Step {
    float *cache;
    unsigned position, choice, tokens[ROWS];
};

__device__ int thread_in_row() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <int LANES> __device__ float sum_over(float x) {
    for (int distance = LANES / 2; distance; distance /= 2) x += __shfl_xor_sync(0xffffffff, x, distance);
    return x;
}

// The keys and then the values of one token in one layer.
__device__ float *entry(const Step *step, size_t position, int layer) {
    return step->cache + (position * LAYERS + layer) * 2 * KEYS;
}

KERNEL embed(float *x, const Weight *table, const Step *step) {
    int i = thread_in_row();
    if (i < WIDTH) x[blockIdx.y * WIDTH + i] = table[size_t(step->tokens[blockIdx.y]) * WIDTH + i];
}

// One block for a token. Each warp adds up the squares for itself.
KERNEL normalize(float *y, const float *x, const Weight *gain) {
    x += blockIdx.y * WIDTH, y += blockIdx.y * WIDTH;
    float squares = 0;
    for (int i = threadIdx.x % 32; i < WIDTH; i += 32) squares += x[i] * x[i];
    float scale = rsqrtf(sum_over<32>(squares) / WIDTH + float(EPSILON));
    for (int i = threadIdx.x; i < WIDTH; i += blockDim.x) y[i] = x[i] * scale * float(gain[i]);
}

template <class Number> struct alignas(16) Eight { Number at[8]; };

// y = matrix x + keep y, with eight lanes for each row of the matrix.
KERNEL multiply(float *y, const Eight<Weight> *matrix, const Eight<float> *x, int inputs, int outputs, float keep) {
    int row = thread_in_row() / 8, eights = row < outputs ? inputs / 8 : 0;
    matrix += size_t(row) * eights, x += blockIdx.y * eights;
    float sum = 0;
    for (int i = threadIdx.x % 8; i < eights; i += 8) {
        Eight<Weight> weights = matrix[i];
        Eight<float> values = x[i];
        for (int j = 0; j < 8; j++) sum += float(weights.at[j]) * values.at[j];
    }
    sum = sum_over<8>(sum);
    y += blockIdx.y * outputs + row;
    if (row < outputs && threadIdx.x % 8 == 0) *y = keep ? *y + sum : sum;
}

// BLAS takes both factors in one type. So x goes in as two parts, whose products add up to nearly a float's.
KERNEL split(Weight *high, Weight *low, const float *x, int count) {
    int i = thread_in_row();
    if (i < count) high[i] = x[i], low[i] = x[i] - float(high[i]);
}

// Turns each pair of a query or a key by its position, and stores the keys and the values.
KERNEL rotate(float *projections, const Step *step, int layer) {
    int head = thread_in_row() / (HEAD / 2), i = thread_in_row() % (HEAD / 2), position = step->position + blockIdx.y;
    if (head >= HEADS + 2 * KEY_HEADS) return;
    float *from = projections + blockIdx.y * PROJECTIONS + head * HEAD + i, a = from[0], b = from[HEAD / 2];
    float *to = head < HEADS ? from : entry(step, position, layer) + (head - HEADS) * HEAD + i;
    float angle = head < HEADS + KEY_HEADS ? position * (1 / powf(ROTARY_BASE, 2.f * i / HEAD)) : 0;
    to[0] = a * cosf(angle) - b * sinf(angle);
    to[HEAD / 2] = b * cosf(angle) + a * sinf(angle);
}

// One warp for a head. Its softmax is kept up to date token by token, and so needs no memory.
KERNEL attend(float *y, const float *projections, const Step *step, int layer) {
    int head = thread_in_row() / 32, lane = threadIdx.x % 32;
    if (head >= HEADS) return;
    const float *query = projections + blockIdx.y * PROJECTIONS + head * HEAD;
    float top = -3e38f, total = 0, sums[(HEAD + 31) / 32] = {};
    for (unsigned position = 0; position <= step->position + blockIdx.y; position++) {
        const float *key = entry(step, position, layer) + head / (HEADS / KEY_HEADS) * HEAD, *value = key + KEYS;
        float dot = 0;
        for (int i = lane; i < HEAD; i += 32) dot += query[i] * key[i];
        float score = sum_over<32>(dot) * rsqrtf(HEAD), new_top = fmaxf(top, score);
        float fade = expf(top - new_top), share = expf(score - new_top);
        top = new_top, total = total * fade + share;
        for (int i = 0; i < HEAD; i += 32) sums[i / 32] = sums[i / 32] * fade + (i + lane < HEAD ? share * value[i + lane] : 0);
    }
    for (int i = 0; i + lane < HEAD; i += 32) y[blockIdx.y * QUERIES + head * HEAD + i + lane] = sums[i / 32] / total;
}

// A token's row of x has its gates, and then what they let through.
KERNEL activate(float *y, const float *x, int width) {
    int i = thread_in_row();
    x += blockIdx.y * 2 * width;
    if (i < width) y[blockIdx.y * width + i] = x[i] / (1 + expf(-x[i])) * x[width + i];
}

// The first token with the greatest logit, in one block.
KERNEL choose(Step *step, const float *logits) {
    __shared__ int finalists[256];
    int best = 0;
    auto consider = [&](int token) {
        if (logits[token] > logits[best] || (logits[token] == logits[best] && token < best)) best = token;
    };
    for (int token = threadIdx.x; token < VOCABULARY; token += blockDim.x) consider(token);
    finalists[threadIdx.x] = best;
    __syncthreads();
    if (threadIdx.x) return;
    for (int token : finalists) consider(token);
    step->choice = best;
}
