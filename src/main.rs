fn main() -> std::process::ExitCode {
    cgt_lang::main()
}
