//! Matrix products, for which all 64 lanes hold parts of the same matrices.

use super::{Table, always};
use crate::text::Place;
use crate::value::{Float, Value};
use crate::wave::{LANES, Wave, join};
use half::f16;

/// `blocks` products of `size` × `depth` by `depth` × `size`, each added to a `size` × `size` matrix.
#[derive(Clone, Copy)]
struct Shape {
    size: usize,
    depth: usize,
    blocks: usize,
}

/// Reads a lane's value of this index, from registers that start at the second argument.
type Read<F> = fn(&Wave, usize, usize, usize) -> F;

pub fn add(table: &mut Table) {
    let half: Read<f32> =
        |wave, first, lane, index| f16::of(short(wave, first, lane, index).into()).to_f32();
    let brain: Read<f32> =
        |wave, first, lane, index| f32::from_bits(u32::from(short(wave, first, lane, index)) << 16);
    // A lane holds this many values of each factor.
    for (suffix, held, read) in [
        ("f32", 1, whole as Read<f32>),
        ("f16", 4, half),
        ("bf16_1k", 4, brain),
        ("bf16", 2, brain),
    ] {
        for (size, blocks) in [(32, 1), (32, 2), (16, 1), (16, 4), (4, 16)] {
            product(
                table,
                suffix,
                Shape { size, depth: held * LANES / size / blocks, blocks },
                read,
            );
        }
    }
    product(table, "f64", Shape { size: 16, depth: 4, blocks: 1 }, whole::<f64>);
}

fn short(wave: &Wave, first: usize, lane: usize, index: usize) -> u16 {
    (wave.v[first + index / 2][lane] >> (16 * (index % 2))) as u16
}

fn whole<F: Float>(wave: &Wave, first: usize, lane: usize, index: usize) -> F {
    let register = first + index * F::FORMAT.bits as usize / 32;
    F::of(join(wave.v[register][lane], wave.v[register + 1][lane]))
}

fn product<F: Float>(table: &mut Table, suffix: &str, shape: Shape, read: Read<F>) {
    let Shape { size, depth, blocks } = shape;
    let words = F::FORMAT.bits as usize / 32;
    table.add(format!("v_mfma_{}_{size}x{size}x{depth}{suffix}", F::NAME), move |text| {
        let (to, a, b) = (text.vector(0)?, text.vector(1)?, text.vector(2)?);
        let addend = match text.place(3)? {
            Place::Vector(first) => Ok(first),
            place => Err(place.scalar(F::FORMAT)?),
        };
        always(move |wave| {
            let [a, b] =
                [a, b].map(|first| shape.factor(|lane, index| read(wave, first, lane, index)));
            let start = |at: usize| {
                addend.map_or_else(
                    |all| F::of(all.read(wave)),
                    |first| whole(wave, first, at % LANES, at / LANES),
                )
            };
            let mut sums: Vec<F> = (0..blocks * size * size).map(start).collect();
            for (block, row) in (0..blocks).flat_map(|block| (0..size).map(move |row| (block, row)))
            {
                let sums = &mut sums[shape.start_of_row(block, row, words)..][..size];
                for step in (block * depth..).take(depth) {
                    let (left, right) = (a[step * size + row], &b[step * size..][..size]);
                    sums.iter_mut()
                        .zip(right)
                        .for_each(|(sum, &right)| *sum = left.fma(right, *sum));
                }
            }
            for (at, sum) in sums.into_iter().enumerate() {
                for word in 0..words {
                    wave.v[to + at / LANES * words + word][at % LANES] =
                        (sum.bits() >> (32 * word)) as u32;
                }
            }
        })
    });
}

impl Shape {
    /// By block, then by step along the depth, then by row or column. The lanes go through the rows,
    /// then the blocks, then the runs of steps that one lane holds.
    fn factor<F: Float>(self, read: impl Fn(usize, usize) -> F) -> Vec<F> {
        let Self { size, depth, blocks } = self;
        let held = size * depth * blocks / LANES;
        let value = |at: usize| {
            let (block, step, row) = (at / size / depth, at / size % depth, at % size);
            read(row + size * (block + blocks * (step / held)), step % held)
        };
        (0..blocks * depth * size).map(value).collect()
    }

    /// Its place among the result's values, which are counted by register and then by lane. In single
    /// precision four rows lie in four registers, and the next four in the lanes beside them.
    fn start_of_row(self, block: usize, row: usize, words: usize) -> usize {
        let run = if words == 1 { 4 } else { 1 };
        let (row, beside) = (block * self.size + row, LANES / self.size);
        let group = row / run;
        (group / beside * run + row % run) * LANES + group % beside * self.size
    }
}
