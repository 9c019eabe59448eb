//! Builds one of the crates that LeetCode offers, the first time that a solution uses it.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use crate::error::Error;
use crate::language::cache::{Build, Recipe};
use crate::language::toolchain::Tool;
use crate::language::{Builder, Built};

/// Its folder has `lib<name>.rlib`, and the libraries that that needs.
pub fn build(builder: &Builder, rustc: &Tool, name: &str, version: &str) -> Built<Build> {
    let manifest = format!(
        "[package]\nname = \"offered\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\n[lib]\npath = \"lib.rs\"\n\n\
         [dependencies]\n{name} = \"{version}\"\n\n[profile.release]\nopt-level = 2\n\n[workspace]\n"
    );
    let files = &[("Cargo.toml", &*manifest), ("lib.rs", "")];
    let recipe = Recipe { label: name, files, settings: &[&rustc.identity], needs: &[] };
    builder.cache.obtain_shared(&recipe, |site| {
        // It keeps the user's variables, which lead to the registry, but none that change the code.
        let (mut cargo, target) = (Command::new("cargo"), site.path("target"));
        cargo.args(["build", "--release", "--quiet", "--message-format=json-render-diagnostics"]);
        cargo.arg("--manifest-path").arg(site.path("Cargo.toml")).arg("--target-dir").arg(&target);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env("RUSTC", &rustc.words[0]);
        // A user's own build folder may be locked by the `cargo test` that is running us.
        cargo.env("CARGO_BUILD_BUILD_DIR", &target);
        let failure =
            format!("cannot build the crate {name} {version}: its first use needs cargo and the network");
        let messages = site
            .compile(cargo)
            .map_err(|error| Error::new(format!("{failure}\n{}", Error::from(error).message)))?;
        let gathered = gather(&messages, name, site.folder).and_then(|()| fs::remove_dir_all(target));
        Ok(gathered.map_err(Error::io(site.folder, "write to the build cache"))?)
    })
}

/// Moves the libraries that cargo names into one folder, whatever its own layout is.
fn gather(messages: &str, wanted: &str, folder: &Path) -> io::Result<()> {
    for message in messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok()) {
        let files = message["filenames"].as_array().into_iter().flatten();
        for file in files.filter_map(|file| file.as_str()).map(Path::new) {
            if file.extension().is_none_or(|extension| extension == "rmeta") {
                continue;
            } else if message["target"]["name"] == wanted {
                fs::rename(file, folder.join(format!("lib{wanted}.rlib")))?;
            } else {
                fs::rename(file, folder.join(file.file_name().unwrap_or_default()))?;
            }
        }
    }
    Ok(())
}
