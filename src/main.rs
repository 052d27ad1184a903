#[global_allocator]
static ALLOCATOR: cgt_lang::Allocator = cgt_lang::Allocator;

fn main() -> std::process::ExitCode {
    cgt_lang::main()
}
