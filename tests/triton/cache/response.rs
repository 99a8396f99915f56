//! Which responses are safe to give to the next request with the same key.

/// Triton offers failed responses too, which have no outputs. And its key is made of the inputs'
/// names and bytes alone, so the shapes `[2, 3]` and `[3, 2]` share one. Only with at most one
/// dimension do the bytes tell the shape.
pub fn can_be_replayed(response: &[u8]) -> bool {
    ranks(response).is_some_and(|ranks| !ranks.is_empty() && ranks.iter().all(|&rank| rank <= 1))
}

/// A response is the number of its outputs, and then each after its size. An output starts with its
/// name, its type and its shape, each after its own size.
fn ranks(response: &[u8]) -> Option<Vec<usize>> {
    let (count, mut rest) = response.split_first_chunk()?;
    let mut ranks = Vec::new();
    for _ in 0..u32::from_ne_bytes(*count) {
        let (size, after) = rest.split_first_chunk()?;
        let (output, after) = after.split_at_checked(u64::from_ne_bytes(*size) as usize)?;
        let (_name, output) = field(output)?;
        let (_type, output) = field(output)?;
        let (shape, _) = field(output)?;
        ranks.push(shape.len() / size_of::<i64>());
        rest = after;
    }
    Some(ranks)
}

fn field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (size, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_ne_bytes(*size) as usize)
}
