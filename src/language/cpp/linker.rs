//! Chooses a quick linker where there is one. GNU ld takes a tenth of a second over the C++ library's symbols.

use std::{env, fs};

use super::Kit;
use crate::error::Error;
use crate::language::Built;
use crate::language::cache::Recipe;
use crate::language::inputs::libraries::only_compiles;

/// The quickest first.
const LINKERS: [&str; 3] = ["mold", "lld", "gold"];
const PROBE: &str = "int main() { try { throw 0; } catch (int status) { return status; } }";
const CHOICE: &str = "flag";

/// The flag for the first linker that the compiler can work with.
pub fn flag(kit: &Kit) -> Built<Option<String>> {
    let is_free = kit
        .compiler
        .own_arguments()
        .iter()
        .all(|flag| only_compiles(flag));
    let installed = LINKERS
        .into_iter()
        .filter(|name| is_free && is_installed(name));
    let flags: Vec<_> = installed.map(|name| format!("-fuse-ld={name}")).collect();
    if flags.is_empty() {
        return Ok(None);
    }
    let recipe = Recipe {
        label: "cpp-linker",
        files: &[("probe.cpp", PROBE)],
        settings: &[&kit.identity(), &flags.concat()],
        needs: &[],
    };
    let build = kit.builder.cache.obtain_shared(&recipe, |site| {
        let links = |flag: &&String| {
            kit.run(site, "probe", |cxx| {
                cxx.arg(flag).arg(site.path("probe.cpp"))
            })
            .is_ok()
        };
        let choice = flags.iter().find(links).map_or("", String::as_str);
        Ok(fs::write(site.path(CHOICE), choice)
            .map_err(Error::io(site.folder, "write to the build cache"))?)
    })?;
    Ok(fs::read_to_string(build.path(CHOICE))
        .ok()
        .filter(|flag| !flag.is_empty()))
}

/// Apple's own linker is quick, and the others do not take all of its flags.
fn is_installed(linker: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    cfg!(target_os = "linux")
        && env::split_paths(&folders).any(|folder| folder.join(format!("ld.{linker}")).is_file())
}
