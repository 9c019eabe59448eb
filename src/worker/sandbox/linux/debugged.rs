//! Puts a program in the sandbox when a debugger starts that program.
//!
//! The debugger itself must stay outside the sandbox. So the debugger starts a *wrapper* (see
//! [`replay`](crate::worker::replay)), which enters the sandbox and then becomes the program. Each
//! time the user runs the program, these steps happen:
//!
//! 1. The wrapper connects to a socket of verdikt, and receives the sandbox policy, which lists the
//!    paths that the program may write to.
//! 2. The wrapper installs the seccomp filter. It sends back the filter's *listener*, the
//!    descriptor on which intercepted calls arrive. It also sends back the policy, with the user's
//!    terminal added as a writable path.
//! 3. verdikt starts a [`Monitor`] thread, which answers the calls that the filter intercepts.
//! 4. The wrapper applies the Landlock ruleset.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::process::Command;
use std::{env, io, thread};

use super::monitor::Monitor;
use super::{filter, ruleset, setup_error};
use crate::worker::sandbox::{Listening, SandboxPolicy};
use crate::worker::socket;

/// This variable holds the name of verdikt's socket. It is not set if the sandbox is turned off.
const SOCKET_VARIABLE: &str = "VERDIKT_MONITOR";
/// A program may open these paths. Under a debugger, they lead to the user's terminal.
const STANDARD_OUTPUTS: [&str; 2] = ["/dev/stdout", "/dev/stderr"];

/// Runs in verdikt. Starts a thread that serves each wrapper that `debugger` will start.
pub fn monitor_debugged_program(policy: SandboxPolicy, debugger: &mut Command) -> io::Result<()> {
    // An abstract name needs no file. A file's path could be too long for a socket's address.
    let name = format!("verdikt-{:016x}", fastrand::u64(..));
    let server = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name)?)?;
    debugger.env(SOCKET_VARIABLE, name);
    thread::Builder::new().spawn(move || {
        for connection in server.incoming().flatten() {
            // If this fails, the wrapper fails too, and tells the user.
            let _ = serve_wrapper(&connection, &policy);
        }
    })?;
    Ok(())
}

fn serve_wrapper(connection: &UnixStream, policy: &SandboxPolicy) -> io::Result<()> {
    socket::send(connection, policy, &[])?;
    let (extended_policy, mut files) = socket::receive::<SandboxPolicy>(connection)?;
    if let Some(listener) = files.pop() {
        let stderr = File::from(io::stderr().as_fd().try_clone_to_owned()?);
        let monitor = Monitor::default();
        monitor.set_program(extended_policy, stderr);
        monitor.serve_in_background(listener)?;
    }
    Ok(())
}

/// Runs in the wrapper. Puts the current process in the sandbox, unless the sandbox is turned off.
pub fn confine_debugged_program(listening: Listening) -> io::Result<()> {
    let Ok(name) = env::var(SOCKET_VARIABLE) else {
        return Ok(());
    };
    // This must come before the filter is installed, because the filter intercepts `connect`.
    let connection = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?;
    let (mut policy, _) = socket::receive::<SandboxPolicy>(&connection)?;
    for output in STANDARD_OUTPUTS {
        // This fails for a pipe, which has no path and needs no Landlock rule.
        if let Ok(path) = fs::canonicalize(output) {
            policy.writable.push(path.into());
        }
    }

    let ruleset = ruleset::create(&policy.writable).map_err(setup_error)?;
    // Until verdikt has the listener, an intercepted call would wait for ever. So do not add any
    // code between installing the filter and sending the listener.
    let listener = filter::install(listening).map_err(setup_error)?;
    match &listener {
        Some(listener) => socket::send(&connection, &policy, &[listener.as_fd()])?,
        None => socket::send(&connection, &policy, &[])?,
    }
    ruleset.restrict_self().map_err(setup_error)?;
    Ok(())
}
