//! The sandbox of a program that a debugger starts.
//!
//! The debugger itself must stay free, so the program confines itself just before it starts. Its monitor is
//! a thread of the harness. Over a socket, the harness sends the policy, and gets it back with the filter's listener.

use std::os::fd::AsFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::process::Command;
use std::{env, fs, io, thread};

use super::monitor::Monitor;
use super::{cannot_confine, filter, ruleset};
use crate::worker::sandbox::Policy;
use crate::worker::socket;

/// Holds the name of the harness's socket. It is not set if the sandbox is turned off.
const SOCKET_VARIABLE: &str = "VERDIKT_MONITOR";
/// Under a debugger these lead to the user's terminal, where they otherwise lead to files of ours.
const STANDARD_OUTPUTS: [&str; 2] = ["/dev/stdout", "/dev/stderr"];

/// In the harness: gives the policy, and a monitor, to each run of the program that `debugger` starts.
pub fn monitor_debugged_program(policy: Policy, debugger: &mut Command) -> io::Result<()> {
    // A socket with an abstract name needs no file, whose path could be too long for it.
    let name = format!("verdikt-{:016x}", fastrand::u64(..));
    let server = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name)?)?;
    debugger.env(SOCKET_VARIABLE, name);
    thread::Builder::new().spawn(move || {
        for connection in server.incoming().flatten() {
            // If this fails, the program's side fails too, and tells the user.
            let _ = serve_one_run(&connection, &policy);
        }
    })?;
    Ok(())
}

fn serve_one_run(connection: &UnixStream, policy: &Policy) -> io::Result<()> {
    socket::send(connection, policy, &[])?;
    let (policy, mut files): (Policy, _) = socket::receive(connection)?;
    if let Some(listener) = files.pop() {
        let monitor = Monitor::default();
        monitor.watch(policy, io::stderr().as_fd().try_clone_to_owned()?.into());
        monitor.serve_in_background(listener)?;
    }
    Ok(())
}

/// In the process that is about to become the program: confines it for good.
pub fn confine_debugged_program(may_listen: bool) -> io::Result<()> {
    let Ok(name) = env::var(SOCKET_VARIABLE) else {
        return Ok(());
    };
    let connection = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?;
    let (mut policy, _): (Policy, _) = socket::receive(&connection)?;
    for output in STANDARD_OUTPUTS {
        // A pipe has no real path, and Landlock needs no rule for one.
        if let Ok(path) = fs::canonicalize(output) {
            policy.writable.push(path.into());
        }
    }
    let ruleset = ruleset::allowing(&policy.writable).map_err(cannot_confine)?;
    let listener = filter::install(may_listen).map_err(cannot_confine)?;
    socket::send(
        &connection,
        &policy,
        listener.as_ref().map(AsFd::as_fd).as_slice(),
    )?;
    ruleset.restrict_self().map_err(cannot_confine)?;
    Ok(())
}
