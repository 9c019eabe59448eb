//! Takes the body of each POST that a browser extension, or a program on this machine, sends.
//!
//! httparse reads the request. A whole server crate would lose the limit on a request's total time, and the port
//! that the system chose.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::files::text;
use crate::import::Text;
use crate::words::shorten;

const LARGEST_HEAD: usize = 32 << 10;
const LARGEST_BODY: usize = 16 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// A browser opens connections that it may never use, and they must not hold up the next.
const THREADS: usize = 8;
/// What errors call a request's body.
const REQUEST: &str = "<request>";
const EXTENSIONS: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

pub struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
}

struct Refusal {
    status: &'static str,
    reason: String,
}

/// Its reads end at one deadline, however slowly the bytes come.
struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Listener {
    pub fn bind(port: u16) -> Result<Self> {
        let bind = || -> io::Result<_> {
            let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            Ok(Self {
                address: socket.local_addr()?,
                socket,
            })
        };
        let remedy = "stop the program that has it, or choose another with --port";
        bind()
            .map_err(|cause| Error::new(format!("cannot listen on port {port}: {cause}; {remedy}")))
    }

    /// Never ends. `take` gets each body, or why there is none, and returns what the sender is told if it failed.
    pub fn serve(&self, take: impl Fn(Result<Text>) -> Option<Error> + Sync) {
        let serve = || {
            for stream in self.socket.incoming() {
                match stream {
                    Ok(stream) => Connection {
                        stream,
                        deadline: Instant::now() + LONGEST_WAIT,
                    }
                    .answer(&take),
                    // The process is out of descriptors, or the sender has gone.
                    Err(_) => thread::sleep(Duration::from_millis(100)),
                }
            }
        };
        thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(serve))));
    }
}

impl Connection {
    fn answer(mut self, take: impl Fn(Result<Text>) -> Option<Error>) {
        let (status, sent) = match self.body() {
            Ok(None) => return,
            Ok(Some(body)) => {
                let decoded = text::decode(body, REQUEST.as_ref());
                (
                    "422 Unprocessable Content",
                    decoded.map(|file| Text {
                        path: REQUEST.into(),
                        text: file.text,
                    }),
                )
            }
            Err(Refusal { status, reason }) => (
                status,
                Err(Error::new(format!("refused a request: {reason}"))),
            ),
        };
        let (status, said) = take(sent).map_or(("200 OK", String::new()), |error| {
            (status, format!("{error}\n"))
        });
        let headers = format!(
            "Content-Type: text/plain; charset=utf-8\r\nContent-Length: {}",
            said.len()
        );
        // The extension does not wait for the answer.
        let _ = self.stream.set_write_timeout(Some(LONGEST_WAIT));
        let _ = self.stream.write_all(
            format!("HTTP/1.1 {status}\r\n{headers}\r\nConnection: close\r\n\r\n{said}").as_bytes(),
        );
        // To close with bytes unread would take the answer back.
        let _ = self.stream.shutdown(Shutdown::Write);
        let _ = io::copy(&mut self, &mut io::sink());
    }

    /// Nothing if not a byte comes.
    fn body(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        let (mut bytes, mut piece) = (Vec::new(), [0; 4096]);
        let (start, length) = loop {
            match self.read(&mut piece) {
                Ok(0) | Err(_) if bytes.is_empty() => return Ok(None),
                Ok(0) | Err(_) => return Err(Refusal::unfinished()),
                Ok(length) => bytes.extend(&piece[..length]),
            }
            let mut headers = [httparse::EMPTY_HEADER; 100];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&bytes) {
                Ok(httparse::Status::Complete(start)) => break (start, body_length(&request)?),
                Ok(httparse::Status::Partial) if bytes.len() < LARGEST_HEAD => {}
                _ => {
                    return Err(Refusal::new(
                        "400 Bad Request",
                        "it is not HTTP, or its headers are too long",
                    ));
                }
            }
        };
        let mut body = vec![0; length];
        bytes[start..]
            .chain(self)
            .read_exact(&mut body)
            .map_err(|_| Refusal::unfinished())?;
        Ok(Some(body))
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // No time at all is an error too.
        self.stream.set_read_timeout(Some(
            self.deadline.saturating_duration_since(Instant::now()),
        ))?;
        self.stream.read(buffer)
    }
}

/// Fails for a request that is not to be read.
fn body_length(request: &httparse::Request) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value))
    };
    // A browser names the origin of every POST, and a page cannot change that, or `Sec-Fetch-Site`. Some versions
    // of Firefox hide an extension's origin as they do a sandboxed page's.
    let is_own =
        header("sec-fetch-site").is_some_and(|site| ["none", "same-origin"].contains(&&*site));
    let is_extension = |origin: &str| {
        EXTENSIONS.iter().any(|it| origin.starts_with(it)) || origin == "null" && is_own
    };
    // A page can have its own name lead to this machine.
    let is_local = |host: &str| matches!(host.split(':').next(), Some("localhost" | "127.0.0.1"));
    let page = header("origin").filter(|origin| !is_extension(origin));
    if let Some(page) = page.or(header("host").filter(|host| !is_local(&host.to_lowercase()))) {
        let reason = format!(
            "it comes from a web page ({}), and only an extension may send",
            shorten(&page, 100)
        );
        return Err(Refusal::new("403 Forbidden", reason));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new(
            "405 Method Not Allowed",
            "it is no POST; click Competitive Companion's button",
        ));
    }
    match header("content-length").and_then(|length| length.trim().parse().ok()) {
        None => Err(Refusal::new(
            "411 Length Required",
            "it has no Content-Length",
        )),
        Some(length @ ..=LARGEST_BODY) => Ok(length),
        Some(_) => {
            let remedy = "save its JSON, and give that to `verdikt new`";
            Err(Refusal::new(
                "413 Content Too Large",
                format!("it is over {} MB; {remedy}", LARGEST_BODY >> 20),
            ))
        }
    }
}

impl Refusal {
    fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self {
            status,
            reason: reason.into(),
        }
    }

    fn unfinished() -> Self {
        let reason = format!(
            "it broke off, or took over {} s; send it again",
            LONGEST_WAIT.as_secs()
        );
        Self::new("408 Request Timeout", reason)
    }
}
