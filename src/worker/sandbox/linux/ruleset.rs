//! The Landlock rules. Landlock forbids each kind of access that a ruleset handles, except where a rule allows it.

use std::ffi::OsString;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

/// The newest version of Landlock whose rights we use. An older kernel enforces those that it knows.
const VERSION: ABI = ABI::V6;
/// Writing to these devices changes nothing.
pub const HARMLESS_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

pub fn can_confine_files() -> bool {
    strict_ruleset()
        .handle_access(AccessFs::from_write(ABI::V1))
        .is_ok()
}

pub fn can_confine_signals() -> bool {
    strict_ruleset().scope(Scope::Signal).is_ok()
}

/// A ruleset that fails when it is asked for something that the kernel lacks.
fn strict_ruleset() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Reading is not handled, so it stays allowed everywhere.
pub fn allowing(writable: &[OsString]) -> Result<RulesetCreated, RulesetError> {
    let writing = AccessFs::from_write(VERSION);
    let paths = writable
        .iter()
        .map(Path::new)
        .chain(HARMLESS_DEVICES.map(Path::new));
    Ruleset::default()
        .handle_access(writing)?
        .handle_access(AccessNet::ConnectTcp)?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(paths, writing))
}
