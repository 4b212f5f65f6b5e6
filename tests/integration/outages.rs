//! The database away, the disk full, too many clients, and the signal to stop.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rustix::process::Signal;
use serde_json::json;

use crate::observability::metric;
use crate::support::*;

/// A cloud whose way to its PostgreSQL a test can break.
fn on_postgres() -> (Cloud, Link, Postgres) {
    let (mut cloud, postgres) = (Cloud::stopped(""), Postgres::start());
    let link = Link::new([(cloud.path(Postgres::SOCKET), postgres.path(Postgres::SOCKET))]);
    cloud.configure(&format!(
        "{NO_QUOTAS}[database]\nconnection = {}",
        Postgres::url(&cloud.path(""))
    ));
    cloud.start_server();
    (cloud, link, postgres)
}

/// Sends the start of a create whose body has `length` bytes.
fn begin_create(cloud: &Cloud, length: usize, start: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(cloud.url.strip_prefix("http://").unwrap()).unwrap();
    let head = format!(
        "POST /v2.0/networks HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
    );
    // A server that refuses early may close before all is sent.
    _ = stream.write_all(&[head.as_bytes(), start].concat());
    stream
}

fn answer(mut stream: TcpStream) -> String {
    let mut text = String::new();
    _ = stream.read_to_string(&mut text);
    text
}

#[test]
fn without_postgresql_the_answer_is_503_until_it_returns() {
    let (cloud, _link, postgres) = on_postgres();
    let network = cloud.create("network", json!({}));
    postgres.crash();
    for reply in
        [cloud.get("networks"), cloud.try_create("network", json!({})), cloud.get("/healthcheck")]
    {
        assert!(reply.header("retry-after").is_some());
        reply.refused(503, "ServiceUnavailable");
    }
    postgres.revive();
    assert_eq!(cloud.list("network", ""), json!([network]));
    // A restart that no request meets fails none.
    postgres.crash();
    postgres.revive();
    cloud.delete("network", &network);
    eventually("OVN follows", || cloud.northbound().rows("Logical_Switch").is_empty());
}

#[test]
fn a_write_that_keeps_postgresql_waiting_is_told_of_the_limit() {
    let (cloud, link, postgres) = on_postgres();
    // With OVN away, the worker has nothing to commit.
    cloud.link.cut();
    let first = cloud.create("network", json!({}));
    let has_session = |condition: &str| {
        let sessions = "SELECT pid FROM pg_stat_activity WHERE query LIKE '%FOR UPDATE%'";
        !postgres.sql(&format!("{sessions} AND {condition}")).is_empty()
    };
    let mut holder = postgres.psql().stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    writeln!(holder.stdin.as_ref().unwrap(), "BEGIN; SELECT FROM head FOR UPDATE;").unwrap();
    eventually("head is held", || has_session("state = 'idle in transaction'"));
    let client = Client::clone(&cloud);
    let write = std::thread::spawn(move || client.try_create_network_decided_ahead());
    eventually("the write waits for head", || has_session("wait_event_type = 'Lock'"));

    // To PostgreSQL, a server that hears nothing is one that is slow to decide.
    link.stall();
    holder.wait().unwrap();
    eventually("PostgreSQL gives up", || !has_session("application_name = 'nucleon'"));
    link.mend();
    let message = write.join().unwrap().refused(503, "ServiceUnavailable");
    assert!(message.contains("over 4s to decide"), "{message}");
    assert_eq!(cloud.list("network", ""), json!([first]));
}

#[test]
fn a_full_disk_fails_writes_whole_until_there_is_room() {
    let mut cloud = Cloud::configured("[database]\nconnection = sqlite:///small.db");
    let first = cloud.create("network", json!({}));
    let pid = cloud.server().pid().to_string();
    // The log can grow no more either.
    let limit = |bytes: &str| {
        output(Command::new("prlimit").args(["--pid", &pid, &format!("--fsize={bytes}:")]))
    };
    limit("1");
    cloud.try_create("network", json!({})).refused(503, "ServiceUnavailable");
    assert_eq!(cloud.list("network", ""), json!([first]));
    assert_eq!((cloud.get("/readiness").status, metric(&cloud, "store_up")), (503, 0.0));
    limit("unlimited");
    eventually("it is ready again, with no write to show that", || {
        cloud.get("/readiness").status == 200
    });
    cloud.create("network", json!({}));
    cloud.restart_server();
    assert_eq!(items(&cloud.list("network", "")).len(), 2);
}

/// A small file system in memory.
struct Disk(PathBuf);

impl Drop for Disk {
    fn drop(&mut self) {
        _ = Command::new("umount").arg("--lazy").arg(&self.0).output();
    }
}

#[test]
fn a_full_disk_shows_before_any_write_has_failed() {
    if !Lab::is_possible() {
        return;
    }
    let mut cloud = Cloud::stopped("[database]\nconnection = sqlite:///disk/store.db");
    let disk = Disk(cloud.path("disk"));
    output(
        Command::new("mount")
            .args(["--mkdir", "-t", "tmpfs", "-o", "size=8m", "tmpfs"])
            .arg(&disk.0),
    );
    cloud.start_server();
    cloud.get("/readiness").expect(200);
    fs::write(disk.0.join("filler"), vec![0; 8 << 20]).unwrap_err();
    let refusal = cloud.get("/readiness").refused(503, "ServiceUnavailable");
    assert!(refusal.contains("disk") && metric(&cloud, "store_up") == 0.0, "{refusal}");
    let assert_doctor_sees_it = |cloud: &Cloud| {
        let (status, printed) = cloud.operate("doctor");
        assert!(
            status == 2 && printed.contains("the disk that holds the database is full"),
            "{printed}"
        );
    };
    assert_doctor_sees_it(&cloud);
    cloud.stop_server();
    _ = fs::write(disk.0.join("more"), vec![0; 8 << 20]);
    assert_doctor_sees_it(&cloud);
}

/// Hosted databases are made read-only when their disk fills up.
#[test]
fn the_doctor_finds_a_database_server_that_takes_no_writes() {
    let cloud = Cloud::stopped_on_postgres();
    cloud.user("add ann --role admin", "secret\n");
    assert!(cloud.operate("doctor").1.contains("ok       store"));
    assert_eq!(cloud.sql("SELECT count(*) FROM memos"), "0");
    cloud.sql("ALTER SYSTEM SET default_transaction_read_only = on");
    cloud.sql("SELECT pg_reload_conf()");
    eventually("the doctor finds it", || cloud.operate("doctor").1.contains("it takes no writes"));
}

#[test]
fn writes_past_the_limit_are_refused_while_the_others_wait() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).unwrap();
    let (mut cloud, link, _postgres) = on_postgres();
    cloud.link.cut();
    link.stall();
    let body = br#"{"network": {}}"#;
    let streams = Vec::from_iter((0..2600).map(|_| begin_create(&cloud, body.len(), body)));
    cloud.server().await_log("POST /v2.0/networks 503");
    link.mend();
    let (made, refused): (Vec<_>, Vec<_>) =
        streams.into_iter().map(answer).partition(|text| text.starts_with("HTTP/1.1 201"));
    assert!(
        refused
            .iter()
            .all(|text| text.starts_with("HTTP/1.1 503") && text.contains("retry-after: 1"))
    );
    assert!(refused.iter().any(|text| text.contains("too much under way")));
    assert_eq!(items(&cloud.list("network", "fields=id")).len(), made.len());
}

#[test]
fn large_bodies_share_a_bounded_room_and_crowd_out_no_small_one() {
    let mut cloud = Cloud::start();
    let (length, spaces) = (4 << 20, vec![b' '; 3 << 20]);
    let unfinished = [(); 56].map(|()| begin_create(&cloud, length, &spaces));
    cloud.server().await_log("POST /v2.0/networks 503");
    cloud.create("network", json!({}));
    drop(unfinished);
    let large = [&spaces[..], br#"{"network": {}}"#].concat();
    eventually("there is room again", || {
        answer(begin_create(&cloud, large.len(), &large)).starts_with("HTTP/1.1 201")
    });
}

#[test]
fn sigterm_lets_a_request_under_way_finish() {
    let mut cloud = Cloud::start();
    let mut stream = TcpStream::connect(cloud.url.strip_prefix("http://").unwrap()).unwrap();
    stream.write_all(b"POST /v2.0/networks HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 15\r\n\r\n").unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    cloud.server().signal(Signal::TERM);
    eventually("it takes no new client", || {
        TcpStream::connect(cloud.url.strip_prefix("http://").unwrap()).is_err()
    });
    stream.write_all(br#"{"network": {}}"#).unwrap();
    assert!(answer(stream).starts_with("HTTP/1.1 201"));
    cloud.stop_server();
    assert_eq!(cloud.northbound().rows("Logical_Switch").len(), 1);
}
