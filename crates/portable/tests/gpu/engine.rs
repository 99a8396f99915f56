//! The engine example, which checks itself.

#[path = "../../examples/engine/main.rs"]
#[allow(dead_code)]
mod example;

#[test]
#[ignore = "needs a GPU, its vendor's compiler and headers"]
fn decodes_on_a_gpu() {
    example::check(crate::gpu()).unwrap();
}
