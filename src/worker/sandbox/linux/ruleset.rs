//! Builds the sandbox's rules for Landlock, with which a Linux process can restrict itself.
//!
//! A ruleset lists the kinds of access that it *handles*. Landlock denies those kinds of access
//! everywhere, except where a rule allows them. Other kinds of access stay allowed.

use std::ffi::OsString;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

/// The newest version of Landlock that we use. An older kernel enforces the parts that it knows.
const VERSION: ABI = ABI::V6;
/// Every program may write to these devices, because that changes nothing.
pub const HARMLESS_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

pub fn can_confine_files() -> bool {
    let write_access = AccessFs::from_write(ABI::V1);
    strict_ruleset().handle_access(write_access).is_ok()
}

pub fn can_confine_signals() -> bool {
    strict_ruleset().scope(Scope::Signal).is_ok()
}

/// Returns a ruleset that fails when it is asked for a feature that the kernel lacks.
fn strict_ruleset() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Creates a ruleset that allows writing only under the `writable` paths. It also denies TCP
/// connections, and signals to processes outside the sandbox. Reading stays allowed everywhere.
pub fn create(writable: &[OsString]) -> Result<RulesetCreated, RulesetError> {
    let write_access = AccessFs::from_write(VERSION);
    let mut paths: Vec<&Path> = writable.iter().map(Path::new).collect();
    paths.extend(HARMLESS_DEVICES.map(Path::new));
    Ruleset::default()
        .handle_access(write_access)?
        .handle_access(AccessNet::ConnectTcp)?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(paths, write_access))
}
