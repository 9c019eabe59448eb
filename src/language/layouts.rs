//! Links one compiled solution at each place that a function can have within a cache line.
//!
//! Compilers align code to 16 bytes and processors fetch it by 64, so a hot loop lands in one of four places.
//! Which one is an accident of the code before it, and can change its time by a quarter.

use std::fs;
use std::path::PathBuf;

use super::Built;
use super::cache::{Site, write_script};
use crate::error::Error;
use crate::worker::Program;

/// The usual build is the first of them.
pub const LAYOUTS: usize = 4;
const ALIGNMENT_BYTES: usize = 16;
const PREFIX: &str = "layout-";
/// GNU's linkers put this section before all other code, even `main`. The note keeps the stack as it was.
const SECTION: &str = match cfg!(target_os = "macos") {
    true => ".text",
    false => ".section .note.GNU-stack,\"\",%progbits\n.section .text.unlikely,\"ax\",%progbits",
};
/// `-u` keeps the padding from being dropped as unused. A layout that does not link is done without.
const LINKER: &str = r#"#!/bin/sh
cc "$@" || exit
for padding in "${0%/*}"/layout-*.s; do
    cc "$padding" -Wl,-u,_verdikt_padding "$@" -o "${padding%.s}" || rm -f "${padding%.s}"
done
"#;

/// For each further layout, the name of its executable, and an assembly file to link before all else.
pub(super) fn paddings(site: &Site) -> Built<Vec<(String, PathBuf)>> {
    let write_padding = |layout| {
        let (name, bytes) = (format!("{PREFIX}{layout}"), layout * ALIGNMENT_BYTES);
        let path = site.path(&name).with_extension("s");
        let label = ".globl _verdikt_padding\n_verdikt_padding:";
        let text = format!("{SECTION}\n.balign {ALIGNMENT_BYTES}\n{label}\n.space {bytes}\n");
        fs::write(&path, text).map_err(Error::io(&path, "write to the build cache"))?;
        Ok((name, path))
    };
    (1..LAYOUTS).map(write_padding).collect()
}

/// A stand-in for `cc` that links every layout, for a compiler that runs the linker itself.
pub(super) fn linker(site: &Site) -> Built<PathBuf> {
    paddings(site)?;
    let path = site.path("link-layouts");
    write_script(&path, LINKER)?;
    Ok(path)
}

/// The program in each layout that its build has.
pub(super) fn of(program: Program) -> Vec<Program> {
    let in_layout = |layout| {
        let name = format!("{PREFIX}{layout}");
        let (executable, _) = program
            .files
            .iter()
            .find(|(path, _)| path.ends_with(&name))?;
        Some(Program {
            command: vec![executable.into()],
            ..program.clone()
        })
    };
    let mut layouts: Vec<_> = (1..LAYOUTS).filter_map(in_layout).collect();
    layouts.insert(0, program);
    layouts
}
