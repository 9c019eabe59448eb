//! Chooses a fast linker for C++, if one is installed.
//!
//! The default linker, GNU ld, spends a tenth of a second on the C++ library's symbols in every
//! build.

use std::{env, fs};

use super::compiler::CppCompiler;
use crate::language::cache::{Recipe, StagingFolder};
use crate::language::dependencies::libraries::may_affect_linking;
use crate::language::error::BuildResult;

/// The linkers to try, with the fastest first.
const FAST_LINKERS: [&str; 3] = ["mold", "lld", "gold"];

/// A small program that a linker must be able to link. It needs the C++ run-time library.
const TEST_PROGRAM: &str = "int main() { try { throw 0; } catch (int status) { return status; } }";
const TEST_SOURCE_FILE: &str = "probe.cpp";
const TEST_EXECUTABLE: &str = "probe";

/// The file in the cache that stores the chosen flag. It is empty if no fast linker works.
const CHOICE_FILE: &str = "flag";

/// Returns the compiler flag that selects the fastest working linker, or `None` to keep the
/// default.
pub fn fast_linker_flag(compiler: &CppCompiler) -> BuildResult<Option<String>> {
    let user_arguments = compiler.tool.user_arguments();
    // The user's flags may choose a linker, or may work only with the default linker.
    if user_arguments.iter().any(|flag| may_affect_linking(flag)) {
        return Ok(None);
    }
    // On macOS, Apple's own linker is fast, and the others do not accept all of its flags.
    if !cfg!(target_os = "linux") {
        return Ok(None);
    }
    let flags: Vec<String> = FAST_LINKERS
        .into_iter()
        .filter(|linker| is_on_path(linker))
        .map(|linker| format!("-fuse-ld={linker}"))
        .collect();
    if flags.is_empty() {
        return Ok(None);
    }

    // Trying a linker takes a run of the compiler, so the choice is cached like a build.
    let recipe = Recipe {
        label: "cpp-linker",
        files: &[(TEST_SOURCE_FILE, TEST_PROGRAM)],
        settings: &[&compiler.cache_key(), &flags.concat()],
        needs: &[],
    };
    let build = compiler
        .builder
        .cache
        .get_or_build_shared(&recipe, &|staging| {
            let working_flag = flags.iter().find(|flag| can_link(compiler, staging, flag));
            staging.write(CHOICE_FILE, working_flag.map_or("", String::as_str))?;
            Ok(())
        })?;
    match fs::read_to_string(build.path(CHOICE_FILE)) {
        Ok(flag) if !flag.is_empty() => Ok(Some(flag)),
        _ => Ok(None),
    }
}

fn is_on_path(linker: &str) -> bool {
    let search_path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&search_path).any(|folder| folder.join(format!("ld.{linker}")).is_file())
}

fn can_link(compiler: &CppCompiler, staging: &StagingFolder, linker_flag: &str) -> bool {
    let arguments = [linker_flag.into(), staging.path(TEST_SOURCE_FILE).into()];
    compiler.run(staging, &arguments, TEST_EXECUTABLE).is_ok()
}
