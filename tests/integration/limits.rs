//! Past a limit the refusal is quick and clear, and memory stays bounded.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::json;

use crate::support::*;

#[test]
fn a_url_may_hold_a_thousand_ids_and_not_many_more() {
    let cloud = Cloud::start();
    let list = |count| cloud.get(&format!("ports?{}", format!("id={NOBODY}&").repeat(count)));
    list(1000).expect(200);
    assert!(list(1300).refused(414, "HTTPRequestURITooLong").contains("48 KiB"));
}

#[test]
fn floods_of_the_costliest_bodies_fit_under_a_cap_on_memory() {
    let mut cloud = Cloud::start();
    let pid = cloud.server().pid();
    let objects =
        |count| format!(r#"{{"network": {{"name": [{}0]}}}}"#, r#"{"a":0},"#.repeat(count));
    assert!(
        cloud
            .send("POST", "networks", objects(400_000))
            .expect(413)
            .to_string()
            .contains("too many values")
    );
    let (client, body) = (Client::clone(&cloud), objects(90_000));
    // A refusal may come before the body is sent whole, and break the connection.
    let statuses = in_parallel(64, |_| {
        client.try_send("POST", "networks", &*body).map_or(503, |it| it.status)
    });
    assert!(statuses.iter().all(|status| [400, 503].contains(status)), "{statuses:?}");
    cloud.create("network", json!({}));
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let peak: usize =
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    assert!(peak < 512 << 10, "{peak} KiB");
}

#[test]
fn a_connection_past_the_limit_is_told_so() {
    let cloud = Cloud::stopped("");
    let serve = cloud.command("serve");
    let mut command = Command::new("prlimit");
    command
        .arg("--nofile=128")
        .arg(serve.get_program())
        .args(serve.get_args())
        .current_dir(cloud.path(""));
    let mut server = Process::start(&mut command, &cloud.path("server.log"));
    let address = server.await_log("listening on http://");
    let idle = Vec::from_iter((0..64).map(|_| TcpStream::connect(&address).unwrap()));
    let (mut last, mut answer) = (TcpStream::connect(&address).unwrap(), String::new());
    last.write_all(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
    last.read_to_string(&mut answer).unwrap();
    assert!(
        answer.starts_with("HTTP/1.1 503") && answer.contains("too many connections"),
        "{answer}"
    );
    drop(idle);
    eventually("there is room again", || {
        Client::new(&format!("http://{address}")).get("/").status == 200
    });
}

#[test]
fn a_guesser_of_passwords_is_barred() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    cloud.account("ann", "ann", "member");
    assert_eq!([(); 10].map(|()| cloud.try_log_in("ann", "guess", "ann").status), [401; 10]);
    assert!(
        cloud.try_log_in("ann", "secret", "ann").expect(429).to_string().contains("try again in")
    );
    cloud.account("bob", "bob", "member");
}
