//! The server of `diarch board`, as a browser meets it. `tests/browser` drives the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_diarch"));
        command.args(["board", "--no-open", "--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    /// The status, and the connection after the headers.
    fn get(&self, path: &str, headers: &str) -> (u16, BufReader<TcpStream>) {
        let mut stream = BufReader::new(TcpStream::connect(&self.host).unwrap());
        write!(stream.get_mut(), "GET {path} HTTP/1.1\r\n{headers}\r\n").unwrap();
        let head: Vec<_> =
            (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), stream)
    }

    fn own_host(&self) -> String {
        format!("Host: {}\r\n", self.host)
    }

    /// Sends a message of under 126 bytes over a new WebSocket, with a mask that changes nothing.
    fn send(&self, message: &str) -> BufReader<TcpStream> {
        let (_, mut socket) = self.get(&format!("/{}/socket", self.token), &(self.own_host() + UPGRADE));
        let head = [0x81, 0x80 | message.len() as u8, 0, 0, 0, 0];
        socket.get_mut().write_all(&[&head, message.as_bytes()].concat()).unwrap();
        socket
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn only_the_token_from_the_pages_own_host_and_origin_is_admitted() {
    let (server, other) = (Server::start(), Server::start());
    assert!(server.host.starts_with("127.0.0.1:") && server.token.len() == 32 && server.token != other.token);
    let (host, port) = (server.own_host(), server.host.split_once(':').unwrap().1);
    for (path, extra, success) in
        [("/?token=TOKEN", "", 200), ("/TOKEN/app/main.js", "", 200), ("/TOKEN/socket", UPGRADE, 101)]
    {
        let status = |token: &str, headers: &str| {
            server.get(&path.replace("TOKEN", token), &[headers, extra].concat()).0
        };
        assert_eq!(status(&server.token, &format!("{host}Origin: http://{}\r\n", server.host)), success);
        assert_eq!(status(&server.token, &format!("Host: localhost:{port}\r\n")), success);
        for token in ["", &other.token, &server.token[..31]] {
            assert_eq!(status(token, &host), 403, "{path} with '{token}'");
        }
        for headers in [
            format!("Host: site.invalid:{port}\r\n"),
            format!("Host: localhost.site.invalid:{port}\r\n"),
            other.own_host(),
            format!("{host}Origin: http://site.invalid\r\n"),
            format!("{host}Origin: http://{}\r\n", other.host),
            format!("{host}Origin: null\r\n"),
        ] {
            assert_eq!(status(&server.token, &headers), 403, "{path} with {headers}");
        }
    }
    assert_eq!(["/", "/app/main.js"].map(|path| server.get(path, &host).0), [403; 2]);
}

#[test]
fn every_file_of_the_page_is_embedded_and_no_other_is_read() {
    let server = Server::start();
    let status = |path: &str| server.get(&format!("/{}/{path}", server.token), &server.own_host()).0;
    for folder in ["shared", "app", "modes"] {
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("web").join(folder).read_dir().unwrap() {
            let path = format!("{folder}/{}", file.unwrap().file_name().display());
            assert_eq!(status(&path), 200, "{path} is missing from assets.rs");
        }
    }
    assert_eq!(status("../Cargo.toml"), 404);

    let mut socket = server.send(r#"{"type":"open","name":"Cargo.toml","puzzles":false}"#);
    let mut head = [0; 2];
    socket.read_exact(&mut head).unwrap();
    let reply = std::io::read_to_string(socket.take(head[1].into())).unwrap();
    assert!(reply.contains("Cargo.toml was not named on the command line"), "{reply}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_ends_with_its_tab() {
    let server = Server::start();
    let is_searching = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", server.child.id())).unwrap().flatten();
        let mut names = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("comm")).ok());
        names.any(|name| name.starts_with("search-"))
    };
    let place = r#"{"start":{"fen":""},"moves":[]}"#;
    let question = format!(r#"{{"type":"analyse","place":{place},"lines":1,"milliseconds":999999}}"#);
    let mut socket = server.send(&format!(r#"{{"type":"chess","question":{question}}}"#));
    socket.read_exact(&mut [0]).unwrap();
    assert!(is_searching());
    drop(socket);
    let pause = || std::thread::sleep(std::time::Duration::from_millis(20));
    assert!((0..3000).any(|_| {
        pause();
        !is_searching()
    }));
}
