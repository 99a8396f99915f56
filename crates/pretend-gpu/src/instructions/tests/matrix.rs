use super::*;

/// The index of a value of the result among a lane's, and that lane, from AMD's manual for CDNA 2.
fn place(result: &str, size: usize, block: usize, row: usize, column: usize) -> (usize, usize) {
    match (result, size) {
        ("f64", _) => (row / 4, row % 4 * 16 + column),
        (_, 32) => (16 * block + row / 8 * 4 + row % 4, row / 4 % 2 * 32 + column),
        (_, 16) => (4 * block + row % 4, row / 4 * 16 + column),
        _ => (row, 4 * block + column),
    }
}

/// Fills registers with small whole numbers, and gives each lane's.
fn fill(bench: &mut Bench, first: usize, ty: &str, count: usize) -> Vec<Vec<f64>> {
    let bytes = |value: &f64| match ty {
        "bf16" => (*value as f32).to_le_bytes()[2..].to_vec(),
        _ => Type::named(ty).round(*value).to_le_bytes()[..Type::named(ty).bits as usize / 8]
            .to_vec(),
    };
    let lanes = (0..LANES).map(|lane| {
        let values: Vec<f64> = (0..count).map(|_| bench.random.i8(-9..9).into()).collect();
        for (register, word) in
            (first..).zip(values.iter().flat_map(bytes).collect::<Vec<_>>().chunks(4))
        {
            bench.wave.v[register][lane] = u32::from_le_bytes(word.try_into().unwrap());
        }
        values
    });
    lanes.collect()
}

#[test]
fn matrix_instructions_multiply() {
    family(crate::instructions::matrix::add, |bench| {
        for name in bench.unrun.clone() {
            let (result, shape) = (&name[7..10], name[11..].trim_end_matches("_1k"));
            let (shape, factor) = shape.split_at(shape.find(['b', 'f']).unwrap());
            let [size, _, depth] =
                shape.split('x').map(|n| n.parse().unwrap()).collect::<Vec<usize>>()[..]
            else {
                panic!()
            };
            let held = match factor {
                "f32" | "f64" => 1,
                "bf16" if !name.ends_with("_1k") => 2,
                _ => 4,
            };
            let (blocks, ty) = (LANES * held / size / depth, Type::named(result));
            let (a, b) = (fill(bench, 0, factor, held), fill(bench, 2, factor, held));
            let c = fill(bench, 4, result, blocks * size * size / LANES);
            bench.run(&format!("{name} v[100:131], v[0:1], v[2:3], v[4:35]"));
            for at in 0..blocks * size * size {
                let (block, row, column) = (at / size / size, at / size % size, at % size);
                let of = |all: &[Vec<f64>], line: usize, step: usize| {
                    all[line + size * (block + step / held)][step % held]
                };
                let (index, lane) = place(result, size, block, row, column);
                let wanted = c[lane][index]
                    + (0..depth).map(|step| of(&a, row, step) * of(&b, column, step)).sum::<f64>();
                assert_eq!(
                    ty.real(bench.get(100 + index * ty.bits as usize / 32)[lane]),
                    wanted,
                    "{name}"
                );
            }
        }
    });
}
