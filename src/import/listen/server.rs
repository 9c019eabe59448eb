//! A small HTTP server that receives POST requests from a browser extension or a local program.
//!
//! The server listens on 127.0.0.1 only. A web page that is open in the user's browser can reach
//! that address too, so requests from web pages are recognised by their headers and refused.
//!
//! The httparse crate parses the request. A complete server crate is not used, because we would
//! lose two features: the limit on a request's total time, and knowing which port the system chose.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use httparse::Request;

use crate::error::{Error, Result};
use crate::files::text;
use crate::import::NamedText;
use crate::words::shorten;

const MAX_HEADER_COUNT: usize = 100;
const MAX_HEADER_BYTES: usize = 32 * 1024;
const MAX_BODY_MB: usize = 16;
const MAX_BODY_BYTES: usize = MAX_BODY_MB * 1024 * 1024;
/// A header's value that is quoted in a message is cut at this length.
const MAX_QUOTED_LENGTH: usize = 100;
/// The time in which a whole request must arrive. The response has the same time limit.
const TIMEOUT: Duration = Duration::from_secs(5);
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);
/// A browser opens connections that it may never use. With several threads, those connections do
/// not delay the next request.
const THREAD_COUNT: usize = 8;
/// The name that messages use in place of a path for a request's body.
const BODY_NAME: &str = "<request>";
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// The function that processes requests. See [`Listener::serve`].
type Handler<'a> = &'a (dyn Fn(Result<NamedText>) -> Option<Error> + Sync);

/// A socket that is ready to accept requests.
pub struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
}

impl Listener {
    /// Opens `port` on 127.0.0.1. If `port` is 0, the system chooses one.
    pub fn bind(port: u16) -> Result<Self> {
        let cannot_listen = |cause: io::Error| {
            Error::new(format!(
                "cannot listen on port {port}: {cause}; stop the program that uses this port, \
                 or choose another port with --port"
            ))
        };
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot_listen)?;
        let address = socket.local_addr().map_err(cannot_listen)?;
        Ok(Self { socket, address })
    }

    /// Serves requests until the process ends.
    ///
    /// `handler` is given the body of each request, or the reason why the request was refused.
    /// It returns the error to send to the client, or `None` on success.
    pub fn serve(&self, handler: impl Fn(Result<NamedText>) -> Option<Error> + Sync) {
        thread::scope(|scope| {
            for _ in 0..THREAD_COUNT {
                scope.spawn(|| self.accept_forever(&handler));
            }
        });
    }

    fn accept_forever(&self, handler: Handler) {
        for stream in self.socket.incoming() {
            match stream {
                Ok(stream) => Connection::new(stream).handle_request(handler),
                // The process is out of file descriptors, or the client has gone. Both are temporary,
                // so the server waits and tries again.
                Err(_) => thread::sleep(ACCEPT_RETRY_DELAY),
            }
        }
    }
}

/// A connection to one client. Reading fails after the deadline, even if bytes keep arriving.
struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Connection {
    fn new(stream: TcpStream) -> Self {
        Self {
            stream,
            deadline: Instant::now() + TIMEOUT,
        }
    }

    fn handle_request(mut self, handler: Handler) {
        // `status_on_error` is sent if the handler returns an error. For a request that arrived intact,
        // such an error is about its content.
        let (status_on_error, body) = match self.read_body() {
            Ok(None) => return,
            Ok(Some(bytes)) => ("422 Unprocessable Content", decode_body(bytes)),
            Err(error) => {
                let message = format!("refused a request: {}", error.reason);
                (error.status, Err(Error::new(message)))
            }
        };
        match handler(body) {
            None => self.respond("200 OK", ""),
            Some(error) => self.respond(status_on_error, &format!("{error}\n")),
        }
    }

    /// Reads a request and returns its body. Returns `None` if the client sends nothing at all.
    fn read_body(&mut self) -> Result<Option<Vec<u8>>, RequestError> {
        let mut received = Vec::new();
        let mut buffer = [0; 4096];
        let (body_start, body_length) = loop {
            match self.read(&mut buffer) {
                Ok(0) | Err(_) if received.is_empty() => return Ok(None),
                Ok(0) | Err(_) => return Err(RequestError::incomplete()),
                Ok(length) => received.extend(&buffer[..length]),
            }
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADER_COUNT];
            let mut request = Request::new(&mut headers);
            match request.parse(&received) {
                Ok(httparse::Status::Complete(body_start)) => {
                    check_sender(&request)?;
                    check_method(&request)?;
                    break (body_start, content_length(&request)?);
                }
                Ok(httparse::Status::Partial) if received.len() < MAX_HEADER_BYTES => {}
                _ => {
                    let reason = "it is not HTTP, or its headers are too long";
                    return Err(RequestError::new("400 Bad Request", reason));
                }
            }
        };

        // The start of the body may have arrived together with the headers.
        let mut body = vec![0; body_length];
        received[body_start..]
            .chain(self)
            .read_exact(&mut body)
            .map_err(|_| RequestError::incomplete())?;
        Ok(Some(body))
    }

    /// Sends a response. Errors are ignored, because the extension does not wait for a response.
    fn respond(&mut self, status: &str, body: &str) {
        let response = format!(
            "HTTP/1.1 {status}\r\n\
             Content-Type: text/plain; charset=utf-8\r\n\
             Content-Length: {}\r\n\
             Connection: close\r\n\r\n{body}",
            body.len()
        );
        let _ = self.stream.set_write_timeout(Some(TIMEOUT));
        let _ = self.stream.write_all(response.as_bytes());
        // Closing a socket that has unread bytes resets the connection, and the client may then
        // lose the response. The rest of the request is therefore read and thrown away.
        let _ = self.stream.shutdown(Shutdown::Write);
        let _ = io::copy(self, &mut io::sink());
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        // A timeout of zero is an error, so this call fails once the deadline has passed.
        self.stream.set_read_timeout(Some(time_left))?;
        self.stream.read(buffer)
    }
}

fn decode_body(bytes: Vec<u8>) -> Result<NamedText> {
    Ok(NamedText {
        path: BODY_NAME.into(),
        text: text::decode(bytes, BODY_NAME.as_ref())?.text,
    })
}

/// Fails if the request comes from a web page.
fn check_sender(request: &Request) -> Result<(), RequestError> {
    // A browser sets `Origin` on every POST, and a page cannot change that header.
    if let Some(origin) = header(request, "origin")
        && !is_from_extension(request, &origin)
    {
        return Err(RequestError::from_web_page(&origin));
    }
    // The owner of a page can point the page's domain name at 127.0.0.1. `Host` then shows that
    // domain name, so any other host than the local one is refused.
    if let Some(host) = header(request, "host")
        && !is_local_host(&host)
    {
        return Err(RequestError::from_web_page(&host));
    }
    Ok(())
}

fn is_from_extension(request: &Request, origin: &str) -> bool {
    if origin == "null" {
        // Some versions of Firefox hide an extension's origin, as they do for a sandboxed page.
        // `Sec-Fetch-Site`, which a page cannot change either, tells the two apart.
        let site = header(request, "sec-fetch-site");
        return matches!(site.as_deref(), Some("none" | "same-origin"));
    }
    EXTENSION_SCHEMES
        .iter()
        .any(|scheme| origin.starts_with(scheme))
}

fn is_local_host(host: &str) -> bool {
    let host = host.to_lowercase();
    matches!(host.split(':').next(), Some("localhost" | "127.0.0.1"))
}

fn check_method(request: &Request) -> Result<(), RequestError> {
    if request.method == Some("POST") {
        return Ok(());
    }
    let reason = "it is not a POST; to send a problem, click Competitive Companion's button";
    Err(RequestError::new("405 Method Not Allowed", reason))
}

/// Returns the length of the request's body. Fails if the length is missing or too large.
fn content_length(request: &Request) -> Result<usize, RequestError> {
    let value = header(request, "content-length").unwrap_or_default();
    let Ok(length) = value.trim().parse::<usize>() else {
        let reason = "it has no Content-Length";
        return Err(RequestError::new("411 Length Required", reason));
    };
    if length > MAX_BODY_BYTES {
        let reason = format!(
            "it is over {MAX_BODY_MB} MB; save the problem's JSON to a file, and give that file \
             to `verdikt new`"
        );
        return Err(RequestError::new("413 Content Too Large", reason));
    }
    Ok(length)
}

/// Returns the value of the first header with this name, or `None` if there is no such header.
fn header<'r>(request: &'r Request, name: &str) -> Option<Cow<'r, str>> {
    let header = request
        .headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value))
}

/// The reason why a request is refused.
struct RequestError {
    /// The HTTP status of the response, such as `403 Forbidden`.
    status: &'static str,
    /// The text that follows "refused a request: ".
    reason: String,
}

impl RequestError {
    fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self {
            status,
            reason: reason.into(),
        }
    }

    fn incomplete() -> Self {
        let reason = format!(
            "it was incomplete, or took over {} s to arrive; send the problem again",
            TIMEOUT.as_secs()
        );
        Self::new("408 Request Timeout", reason)
    }

    fn from_web_page(page: &str) -> Self {
        let reason = format!(
            "it comes from a web page ({}), and web pages are not allowed to send problems",
            shorten(page, MAX_QUOTED_LENGTH)
        );
        Self::new("403 Forbidden", reason)
    }
}
