//! The `gramina` command.

fn main() -> std::process::ExitCode {
    gramina_cli::run(std::env::args_os()).into()
}
