//! The `verdikt` command.

fn main() -> std::process::ExitCode {
    verdikt::command_line()
}
