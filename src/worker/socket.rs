//! Sends messages between verdikt's own processes over a Unix socket.
//!
//! A message is a little-endian `u32` length, followed by that many bytes of JSON. A message can
//! also carry open file descriptors, which the kernel delivers together with its first bytes.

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

/// The most descriptors that one message can carry. The request to start a solution's process needs
/// the most, which is seven.
const MAX_FILES: usize = 8;
/// The room for those descriptors. `ScmRights` is the kernel's name for such an attachment.
const ATTACHMENT_BYTES: usize = rustix::cmsg_space!(ScmRights(MAX_FILES));

/// Sends a message. The receiver gets its own copies of `files`.
pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let mut bytes = (body.len() as u32).to_le_bytes().to_vec();
    bytes.extend_from_slice(&body);

    let mut space = [MaybeUninit::uninit(); ATTACHMENT_BYTES];
    let mut attachment = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        let fits = attachment.push(SendAncillaryMessage::ScmRights(files));
        assert!(fits, "a message has too many files");
    }
    let sent_bytes = retry_on_intr(|| {
        sendmsg(
            socket,
            &[IoSlice::new(&bytes)],
            &mut attachment,
            SendFlags::empty(),
        )
    })?;
    // `sendmsg` may have sent only the start of a long message.
    socket.write_all(&bytes[sent_bytes..])
}

/// Waits for a message, and returns it with its files. Fails if the sender has closed the socket.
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
    // Our children must not inherit these files by accident.
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }

    // `recvmsg` may have read only a part of the length.
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, files))
}
