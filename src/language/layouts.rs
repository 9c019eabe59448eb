//! Links one compiled solution at several addresses, so that a benchmark does not depend on luck.
//!
//! Compilers align code to 16 bytes, and processors fetch code in blocks of 64 bytes. So a hot loop
//! starts at one of four positions in a block. The position depends on unrelated code before the
//! loop, and it can change the loop's time by a quarter.
//!
//! A *layout* is the same program with 0, 16, 32 or 48 bytes of padding before all of its code.
//! Layout 0 is the usual executable, and the others are called `layout-1` to `layout-3`.

use std::path::PathBuf;

use super::cache::{StagingFolder, write_script};
use super::error::BuildResult;
use crate::worker::Program;

/// The number of layouts, including the usual executable.
pub const LAYOUT_COUNT: usize = 4;

const ALIGNMENT_BYTES: usize = 16;

/// The assembly directives that choose the padding's section. GNU linkers put `.text.unlikely`
/// before all other code, even `main`. Without the section `.note.GNU-stack`, those linkers would
/// make the stack executable.
const PADDING_SECTION: &str = if cfg!(target_os = "macos") {
    ".text"
} else {
    ".section .note.GNU-stack,\"\",%progbits\n.section .text.unlikely,\"ax\",%progbits"
};

/// A shell script that links the usual executable, and then one more executable for each padding
/// file in the script's folder. `-u` stops the linker from dropping the padding as unused. If a
/// layout fails to link, the build goes on without it.
const LINKER_SCRIPT: &str = r#"#!/bin/sh
cc "$@" || exit
for padding in "${0%/*}"/layout-*.s; do
    cc "$padding" -Wl,-u,_verdikt_padding "$@" -o "${padding%.s}" || rm -f "${padding%.s}"
done
"#;

/// The padding of one layout.
pub(super) struct Padding {
    /// The file name to give to the layout's executable.
    pub executable_name: String,
    /// The assembly file to link before all other code.
    pub assembly_file: PathBuf,
}

fn executable_name(layout: usize) -> String {
    format!("layout-{layout}")
}

/// Writes the padding of each layout except the first, which has none.
pub(super) fn write_paddings(staging: &StagingFolder) -> BuildResult<Vec<Padding>> {
    let mut paddings = Vec::new();
    for layout in 1..LAYOUT_COUNT {
        let padding_bytes = layout * ALIGNMENT_BYTES;
        let assembly = format!(
            "{PADDING_SECTION}\n\
             .balign {ALIGNMENT_BYTES}\n\
             .globl _verdikt_padding\n\
             _verdikt_padding:\n\
             .space {padding_bytes}\n"
        );
        let executable_name = executable_name(layout);
        let assembly_file = staging.write(&format!("{executable_name}.s"), &assembly)?;
        paddings.push(Padding {
            executable_name,
            assembly_file,
        });
    }
    Ok(paddings)
}

/// Writes a replacement for `cc` that links every layout, and returns its path.
/// This is for a compiler that runs the linker itself, as rustc does.
pub(super) fn write_linker_script(staging: &StagingFolder) -> BuildResult<PathBuf> {
    write_paddings(staging)?;
    let path = staging.path("link-layouts");
    write_script(&path, LINKER_SCRIPT)?;
    Ok(path)
}

/// Returns `program` itself, followed by a copy for each other layout that its build contains.
pub(super) fn programs(program: Program) -> Vec<Program> {
    let mut programs = Vec::new();
    for layout in 1..LAYOUT_COUNT {
        let name = executable_name(layout);
        let file = program
            .build_files
            .iter()
            .find(|(path, _)| path.ends_with(&name));
        if let Some((executable, _)) = file {
            programs.push(Program {
                command: vec![executable.into()],
                ..program.clone()
            });
        }
    }
    programs.insert(0, program);
    programs
}
