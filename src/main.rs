//! The `verdikt` command. All of its code is in the library, and starts in the `cli` module.

fn main() -> std::process::ExitCode {
    verdikt::command_line()
}
