fn main() -> std::process::ExitCode {
    enfilade::run_command()
}
