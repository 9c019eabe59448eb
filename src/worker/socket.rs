//! Messages between verdikt's own processes, which can carry open files with them.
//!
//! A message is a `u32` length and then JSON. Its files are attached to the length.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_FILES: usize = 8;
const ATTACHMENT_BYTES: usize = rustix::cmsg_space!(ScmRights(MAX_FILES));

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let bytes = [&(body.len() as u32).to_le_bytes()[..], &body].concat();

    let mut space = [MaybeUninit::uninit(); ATTACHMENT_BYTES];
    let mut attachment = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        assert!(
            attachment.push(SendAncillaryMessage::ScmRights(files)),
            "a message has too many files"
        );
    }
    let sent = retry_on_intr(|| {
        sendmsg(
            socket,
            &[IoSlice::new(&bytes)],
            &mut attachment,
            SendFlags::empty(),
        )
    })?;
    socket.write_all(&bytes[sent..])
}

/// Waits for a message. It is an error if the other side has closed the socket.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); ATTACHMENT_BYTES];
    let mut attachment = RecvAncillaryBuffer::new(&mut space);
    let mut length = [0; size_of::<u32>()];
    let received = retry_on_intr(|| {
        recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut attachment,
            RecvFlags::empty(),
        )
    })?;

    let mut files = Vec::new();
    for message in attachment.drain() {
        if let RecvAncillaryMessage::ScmRights(attached) = message {
            files.extend(attached);
        }
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }

    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, files))
}
