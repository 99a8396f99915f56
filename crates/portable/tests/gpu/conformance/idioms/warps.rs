//! Shuffles, votes, groups and the macros that sources test.

use super::{BLOCK, Family, Thread, idiom, inputs};

const PREAMBLE: &str = r#"
#include <cuda_runtime.h>
#include <cuda/std/cstdint>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
#define ALL 0xffffffff
#define TILE cg::tiled_partition<8>(cg::this_thread_block())
#define IS_IN(mask) (mask >> t % 32 & 1)

__device__ unsigned from_a_neighbour(cuda::std::uint32_t x, bool of_the_warp) {
    __shared__ unsigned shared[96];
    cg::thread_block block = cg::this_thread_block();
    block.sync();
    shared[block.thread_rank()] = x;
    if (of_the_warp) __syncwarp(); else cg::sync(block);
    return shared[of_the_warp ? threadIdx.x ^ 5 : block.size() - 1 - threadIdx.x];
}
"#;

/// The lanes that take part where not all do.
const SOME: u32 = 0x0ff0_f033;

impl Thread<'_> {
    fn lane(self) -> usize {
        self.t % 32
    }

    fn of_lane(self, lane: usize) -> u32 {
        self.all[self.t - self.lane() + lane][0]
    }

    fn votes(self, mask: u32, vote: impl Fn(u32) -> bool) -> u32 {
        (0..32).map(|lane| u32::from(vote(self.of_lane(lane))) << lane).sum::<u32>() & mask
    }

    fn values(self, mask: u32) -> impl Iterator<Item = u32> {
        (0..32).filter(move |lane| mask >> lane & 1 == 1).map(move |lane| self.of_lane(lane))
    }

    fn tile(self) -> u32 {
        0xff << (self.lane() / 8 * 8)
    }
}

type WithAMask = fn(Thread, u32) -> u32;

#[rustfmt::skip]
pub fn family() -> Family {
    let mut idioms = vec![
        idiom("warpSize", |_| 32),
        idiom("__CUDA_ARCH__ >= 750 && __CUDACC_VER_MAJOR__ >= 12", |_| 1),
        idiom("__activemask()", |_| !0),
        idiom("__shfl_xor_sync(ALL, x * 0x100000001ull, 16) >> 32", |it| it.of_lane(it.lane() ^ 16)),
        idiom("__float_as_uint(__shfl_sync(ALL, f, y))", |it| it.of_lane(it.y as usize % 32)),
        idiom("from_a_neighbour(x, true)", |it| it.of_lane(it.lane() ^ 5)),
        idiom("from_a_neighbour(x, false)", |it| it.all[it.t / BLOCK * BLOCK + BLOCK - 1 - it.t % BLOCK][0]),
        idiom("__ldg(words + 2 * t)", |it| it.x),
        idiom("TILE.meta_group_rank() * 100 + TILE.thread_rank()", |it| (it.t % BLOCK / 8 * 100 + it.t % 8) as u32),
        idiom("TILE.shfl(x, 3)", |it| it.of_lane(it.lane() / 8 * 8 + 3)),
        idiom("TILE.ballot(x & 1)", |it| it.votes(it.tile(), |x| x & 1 == 1) >> (it.lane() / 8 * 8)),
        idiom("cg::reduce(TILE, x, cg::plus<unsigned>())", |it| it.values(it.tile()).fold(0, u32::wrapping_add)),
    ];
    for width in [32, 8, 2] {
        let place = move |it: Thread| it.lane() % width;
        idioms.extend([
            idiom(format!("__shfl_sync(ALL, x, 11, {width})"), move |it| it.of_lane(it.lane() - place(it) + 11 % width)),
            idiom(format!("__shfl_up_sync(ALL, x, 3, {width})"), move |it| if place(it) < 3 { it.x } else { it.of_lane(it.lane() - 3) }),
            idiom(format!("__shfl_down_sync(ALL, x, 3, {width})"), move |it| if place(it) + 3 >= width { it.x } else { it.of_lane(it.lane() + 3) }),
            // An earlier group can be read, and a later one cannot.
            idiom(format!("__shfl_xor_sync(ALL, x, 9, {width})"), move |it| {
                if (it.lane() ^ 9) / width > it.lane() / width { it.x } else { it.of_lane(it.lane() ^ 9) }
            }),
        ]);
    }
    let with_a_mask: [(&str, WithAMask); 9] = [
        ("__shfl_xor_sync(MASK, x, 1)", |it, _| it.of_lane(it.lane() ^ 1)),
        ("__ballot_sync(MASK, x & 2)", |it, mask| it.votes(mask, |x| x & 2 != 0)),
        ("__any_sync(MASK, x % 29 == 0)", |it, mask| it.values(mask).any(|x| x % 29 == 0).into()),
        ("__all_sync(MASK, x % 29)", |it, mask| it.values(mask).all(|x| x % 29 != 0).into()),
        ("__match_any_sync(MASK, x % 5)", |it, mask| it.votes(mask, |x| x % 5 == it.x % 5)),
        ("__reduce_add_sync(MASK, x)", |it, mask| it.values(mask).fold(0, u32::wrapping_add)),
        ("__reduce_min_sync(MASK, int(x))", |it, mask| it.values(mask).map(|x| x as i32).min().unwrap() as u32),
        ("__reduce_max_sync(MASK, x)", |it, mask| it.values(mask).max().unwrap()),
        ("__reduce_xor_sync(MASK, x)", |it, mask| it.values(mask).fold(0, |all, x| all ^ x)),
    ];
    for (expression, answer) in with_a_mask {
        for mask in [!0, SOME] {
            let expression = format!("IS_IN(MASK) ? {expression} : 7").replace("MASK", &format!("{mask:#x}u"));
            idioms.push(idiom(expression, move |it| if mask >> it.lane() & 1 == 1 { answer(it, mask) } else { 7 }));
        }
    }
    Family { preamble: PREAMBLE, inputs: inputs(&[], |dice| dice.u32(..)), idioms }
}
