//! Every solution under `solutions/` on every case under `cases/`.

fn main() -> std::process::ExitCode {
    verdikt::harness()
}
