//! The prompt.

pub fn run(
    _: crate::eval::Interpreter,
    _: crate::console::Console,
    _: std::sync::Arc<std::sync::atomic::AtomicBool>,
) -> u8 {
    0
}
