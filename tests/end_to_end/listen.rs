//! `verdikt listen`, spoken to as Competitive Companion speaks.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Sandbox, Watch};

const FROM_CHROME: &str =
    "Host: localhost\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

struct Listener {
    documents: Watch,
    port: u16,
}

impl Listener {
    fn start(sandbox: &Sandbox) -> Self {
        let documents = sandbox.keep_running(&["listen", "--port", "0"]);
        Self {
            port: documents.next().document["port"].as_u64().unwrap() as u16,
            documents,
        }
    }

    fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The answer's status, and what verdikt printed.
    fn finish(&self, mut stream: TcpStream) -> (u16, Value) {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (
            answer[9..12].parse().unwrap(),
            self.documents.next().document,
        )
    }

    fn post(&self, headers: &str, body: &Value) -> (u16, Value) {
        let body = body.to_string();
        self.finish(self.open(&format!(
            "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )))
    }

    fn store(&self, body: &Value) -> Value {
        let (status, document) = self.post(FROM_CHROME, body);
        assert_eq!(status, 200, "{document}");
        document
    }
}

fn problem(name: &str, url: &str) -> Value {
    json!({"name": name, "group": "Round 1", "url": url, "interactive": false, "memoryLimit": 64, "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}], "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "A"}}, "batch": {"id": "1", "size": 3}})
}

fn folders(sandbox: &Sandbox, folder: &str) -> usize {
    sandbox.path(folder).read_dir().unwrap().count()
}

#[test]
fn a_contest_is_stored_though_one_of_its_problems_cannot_be() {
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox);
    assert_eq!(
        listener.store(&problem("A. Bob's Sum", "a"))["problem"],
        "a-bobs-sum"
    );
    let mut sent = problem("B. Files", "b");
    sent["input"] = json!({"type": "file", "fileName": "../in"});
    assert_eq!(listener.post(FROM_CHROME, &sent).0, 422);
    sent["input"]["fileName"] = json!("in.txt");
    listener.store(&sent);
    let keys = json!({"title": "B. Files", "url": "b", "io": "stdio", "timeLimitMs": 1500, "memoryLimitMb": 64,
        "inputFile": "in.txt"});
    assert_eq!(
        serde_json::from_str::<Value>(&sandbox.read("cases/b-files/problem.json")).unwrap(),
        keys
    );
    sandbox.write(
        "solutions/a-bobs-sum/sum.py",
        "print(sum(map(int, input().split())))\n",
    );
    sandbox.json(&["test", "a-bobs-sum"]).expect("sum.py", "AC");
}

#[test]
fn an_interactive_problem_is_stored_and_waits_for_its_interactor() {
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox);
    let mut sent = problem("P", "a");
    sent["interactive"] = json!(true);
    let stored = listener.store(&sent);
    assert_eq!(
        (&stored["isNew"], &stored["cases"]),
        (&json!(true), &json!(0))
    );
    assert!(
        stored["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("interactor.cpp")
    );
    assert_eq!(listener.store(&sent)["isNew"], false);
    sandbox
        .solution("echo.rs", r#"fn main() { println!("hello") }"#)
        .write("cases/p/1.in", "");
    sandbox.judge().expect_error(&["has no interactor"]);
    let interactor =
        r#"fn main() { assert_eq!(std::io::stdin().lines().next().unwrap().unwrap(), "hello") }"#;
    sandbox
        .write("cases/p/interactor.rs", interactor)
        .judge()
        .expect("echo.rs", "AC");
}

#[test]
fn a_problem_whose_input_is_downloaded_keeps_the_streams() {
    let sandbox = Sandbox::new();
    let mut sent = problem("P", "a");
    sent["input"] = json!({"type": "regex", "pattern": "p_.*input[.]txt"});
    sent["output"] = json!({"type": "file", "fileName": "p_output.txt"});
    let stored = Listener::start(&sandbox).store(&sent);
    assert!(
        stored["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("will use stdin and stdout")
    );
    sandbox
        .solution("three.rs", r#"fn main() { println!("3") }"#)
        .judge()
        .expect("three.rs", "AC");
}

#[test]
fn a_test_that_repeats_or_contradicts_another_of_its_request_is_not_stored() {
    let sandbox = Sandbox::new();
    let mut sent = problem("P", "a");
    sent["tests"] = ["3\n", "3\n", "4\n"]
        .map(|output| json!({"input": "1 2\n", "output": output}))
        .into();
    let stored = Listener::start(&sandbox).store(&sent);
    assert_eq!(stored["cases"], 1);
    assert!(
        stored["errors"][0]["message"]
            .as_str()
            .unwrap()
            .contains("contradicts")
    );
    sandbox
        .solution("three.py", "print(3)\n")
        .judge()
        .expect("three.py", "AC");
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox);
    let mut sent = problem("Sum", "a");
    listener.store(&sent);
    let edited = sandbox
        .read("cases/sum/problem.json")
        .replace("1500", "900");
    sandbox
        .write("cases/sum/problem.json", &edited)
        .write("solutions/sum-2/mine.py", "");
    sent["tests"]
        .as_array_mut()
        .unwrap()
        .push(json!({"input": "2 2\n", "output": "4\n"}));
    let again = listener.store(&sent);
    assert_eq!(
        (&again["problem"], &again["isNew"], &again["cases"]),
        (&json!("sum"), &json!(false), &json!(1))
    );
    assert_eq!(
        listener.store(&problem("Sum", "another"))["problem"],
        "sum-3"
    );
    assert_eq!(sandbox.read("cases/sum/problem.json"), edited);
}

#[test]
fn any_title_names_one_folder_in_the_workspace() {
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox);
    let long = "𠀀".repeat(300);
    let titles = [
        ("../../up", "up"),
        ("/a\\b::c\0", "a-b-c"),
        ("..", "problem"),
        ("", "problem-2"),
        ("-rf ~", "rf"),
    ];
    for (title, name) in titles
        .into_iter()
        .chain([("P1 采药", "p1-采药"), (&long, &long[..240])])
    {
        assert_eq!(listener.store(&problem(title, title))["problem"], name);
        assert!(
            sandbox
                .path(&format!("cases/{name}/problem.json"))
                .is_file()
        );
    }
    assert_eq!(folders(&sandbox, "cases"), 7);
}

#[test]
fn a_web_page_is_refused_and_an_extension_is_not() {
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox);
    let pages = [
        "Host: localhost\r\nOrigin: https://page.example",
        "Host: localhost\r\nOrigin: http://localhost:3000",
        "Host: localhost\r\nOrigin: null",
        "Host: localhost\r\nOrigin: null\r\nSec-Fetch-Site: cross-site",
        "Host: page.example:10043\r\nOrigin: null\r\nSec-Fetch-Site: same-origin",
    ];
    for headers in pages {
        let (status, document) = listener.post(headers, &problem("A", "a"));
        assert_eq!(status, 403, "{headers}");
        assert!(
            document["errors"][0]["message"]
                .as_str()
                .unwrap()
                .contains("web page")
        );
    }
    assert_eq!(folders(&sandbox, "cases"), 0);
    for headers in [
        "Origin: moz-extension://abc",
        "Origin: null\r\nSec-Fetch-Site: same-origin",
        "Host: 127.0.0.1:1",
    ] {
        assert_eq!(
            listener.post(headers, &problem("A", "a")).0,
            200,
            "{headers}"
        );
    }
}

#[test]
fn a_request_that_is_large_slow_or_strange_is_refused_and_holds_up_no_other() {
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox);
    let requests = [
        (
            "POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n",
            413,
        ),
        ("POST / HTTP/1.1\r\n\r\n", 411),
        ("GET / HTTP/1.1\r\n\r\n", 405),
        (
            &format!("POST / HTTP/1.1\r\nLong: {}", "a".repeat(40_000)),
            400,
        ),
        ("POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}", 422),
        ("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{", 408),
    ];
    let _silent = listener.open("");
    for (request, status) in requests {
        assert_eq!(listener.finish(listener.open(request)).0, status);
    }
    listener.store(&problem("A", "a"));
    let port = listener.port.to_string();
    sandbox
        .json(&["listen", "--port", &port])
        .expect_error(&["cannot listen", "--port"]);
}

#[test]
fn new_refuses_a_contradictory_test_and_warns_of_a_downloaded_input_too() {
    let sandbox = Sandbox::new();
    let mut sent = problem("P", "a");
    sent["tests"] = ["3\n", "4\n"]
        .map(|output| json!({"input": "1 2\n", "output": output}))
        .into();
    sent["input"] = json!({"type": "regex", "pattern": "p_.*input[.]txt"});
    let run = sandbox
        .write("sent.json", sent.to_string())
        .run(&["new", "p", "sent.json"]);
    run.expect(
        2,
        &["added 1 case", "contradicts", "will use stdin and stdout"],
    );
}
