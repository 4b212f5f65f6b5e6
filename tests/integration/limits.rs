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

#[test]
fn one_projects_stalled_uploads_refuse_only_that_project() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let [ann, bob] = ["ann", "bob"].map(|name| cloud.account(name, name, "member").0);
    let login = cloud.try_log_in("ann", "secret", "ann");
    let token = login.header("x-subject-token").unwrap();
    let stall = |_| {
        let mut stream = TcpStream::connect(cloud.url.trim_start_matches("http://")).unwrap();
        let headers = format!("Host: a\r\nX-Auth-Token: {token}\r\nContent-Length: 9");
        write!(stream, "POST /v2.0/networks HTTP/1.1\r\n{headers}\r\n\r\n{{")
            .map(|()| stream)
            .unwrap()
    };
    let stalled = Vec::from_iter((0..300).map(stall));
    eventually("the project has its share", || ann.get("networks").status == 429);
    bob.create("network", json!({}));
    assert_eq!(cloud.get("/healthcheck").status, 200);
    drop(stalled);
    eventually("the project is served again", || ann.get("networks").status == 200);
}

#[test]
fn a_rate_limit_holds_for_each_project_but_not_for_administrators() {
    let options =
        "[DEFAULT]\nauth_strategy = builtin\n[rate_limit]\nrequests_per_second = 1\nburst = 3";
    let cloud = Cloud::configured(options);
    let [ann, bob, root] = [("ann", "member"), ("bob", "member"), ("root", "admin")]
        .map(|(name, role)| cloud.account(name, name, role).0);
    let refusal =
        |client: &Client| (0..100).map(|_| client.get("ports")).find(|it| it.status != 200);
    let refused = refusal(&ann).unwrap();
    assert_eq!(refused.header("retry-after"), Some("1"));
    refused.refused(429, "TooManyRequests");
    assert_eq!([(); 3].map(|()| bob.get("ports").status), [200; 3]);
    assert!(refusal(&root).is_none());
    eventually("the project is served again", || ann.get("ports").status == 200);
}

#[test]
fn a_write_that_does_too_much_work_is_refused_whole() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin\n[quotas]\nquota_port = -1");
    cloud.link.cut();
    let ann = cloud.account("ann", "ann", "member").0;
    let network = ann.create("network", json!({}));
    ann.subnet(&network, "10.0.0.0/16", json!({}));
    let ports = vec![json!({"network_id": id(&network)}); 5000];
    ann.post("ports?fields=id", json!({"ports": ports})).expect(201);

    // Each of these subnets gives an address to every port of the network.
    let subnet = |number| {
        json!({
            "network_id": id(&network), "ip_version": 6, "cidr": format!("fd00:{number}::/64"),
            "ipv6_address_mode": "slaac", "ipv6_ra_mode": "slaac",
        })
    };
    let subnets = json!({"subnets": Vec::from_iter((1..99).map(subnet))});
    let request = json!({"method": "POST", "path": "/v2.0/subnets", "body": subnets});
    let batch = json!({"batch": {"requests": [request]}});
    for (path, body) in
        [("subnets", &subnets), ("subnets?dry_run=true", &subnets), ("batch", &batch)]
    {
        ann.post(path, body.clone()).refused(400, "TooMuchWork");
    }
    assert_eq!(items(&ann.list("subnet", "")).len(), 1);
    ann.create("subnet", subnet(1));
}
