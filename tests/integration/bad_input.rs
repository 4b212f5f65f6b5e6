//! Bad input gets a 4xx that names the cause, and changes nothing.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_bad_body_is_refused_with_its_cause() {
    let cloud = Cloud::start();
    let nested =
        |depth| format!(r#"{{"network": {{"name": {}{}}}}}"#, "[".repeat(depth), "]".repeat(depth));
    let long_name = json!({"network": {"name": "é".repeat(256)}}).to_string();
    for (body, cause) in [
        (&b"{\"network\": "[..], "Malformed JSON"),
        (b"{\"network\": {\"name\": \"\xff\"}}", "Malformed JSON"),
        (br#"{"network": {"name": "\ud800"}}"#, "Malformed JSON"),
        (b"[]", "must be a JSON object"),
        (b"", "Unable to find 'network'"),
        (br#"{"network": 7}"#, "invalid data"),
        (br#"{"networks": []}"#, "must be a list"),
        (br#"{"network": {"name": 7}}"#, "Invalid input for name"),
        (br#"{"network": {"mtu": 1e99}}"#, "Invalid input for mtu"),
        (br#"{"network": {"colour": "red"}}"#, "Unrecognized attribute(s) 'colour'"),
        (br#"{"network": {"status": "DOWN"}}"#, "'status' not allowed in POST"),
        (br#"{"network": {"name": "a\u0000b"}}"#, "U+0000"),
        (long_name.as_bytes(), "within 255 characters"),
        (nested(40).as_bytes(), "nested deeper"),
        (nested(100_000).as_bytes(), "recursion limit"),
    ] {
        let message = cloud.send("POST", "networks", body).refused(400, "HTTPBadRequest");
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(cloud.list("network", ""), json!([]));
    assert_eq!(cloud.northbound().rows("Logical_Switch"), [] as [Value; 0]);
}

#[test]
fn a_bad_url_is_refused() {
    let cloud = Cloud::start();
    cloud.get("nothing").refused(404, "HTTPNotFound");
    cloud.get("networks/not-an-id").refused(404, "NetworkNotFound");
    cloud.get("networks/%ff").refused(400, "HTTPBadRequest");
    cloud.get("networks?name=%00").refused(400, "HTTPBadRequest");
    cloud.send("PATCH", "networks", "").refused(405, "HTTPMethodNotAllowed");
    cloud.send("PUT", &format!("networks/{NOBODY}/tags/%00"), "").refused(400, "HTTPBadRequest");
}

#[test]
fn a_body_past_the_limit_is_refused_before_it_is_sent() {
    let cloud = Cloud::start();
    let mut stream = TcpStream::connect(cloud.url.strip_prefix("http://").unwrap()).unwrap();
    stream
        .write_all(b"POST /v2.0/networks HTTP/1.1\r\nHost: a\r\nContent-Length: 4194305\r\n\r\n")
        .unwrap();
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    assert_eq!(&start, b"HTTP/1.1 413");
}

#[test]
fn any_other_text_comes_back_as_it_was_sent() {
    let mut cloud = Cloud::start();
    let name = " \u{feff}réseau 网络 🛰 \"'; DROP TABLE ports; --\\ $x {a} \r\n\t\u{1}\u{202e}e\u{301}\u{ffff} ";
    let body = format!(
        "\u{feff} {}\r\n",
        json!({"network": {"name": name, "description": name, "tags": [name]}})
    );
    let network = cloud.send("POST", "networks", body).expect(201)["network"].take();
    cloud.restart_server();
    assert_has(
        &cloud.show("network", &network),
        json!({"name": name, "description": name, "tags": [name]}),
    );
    let switch = cloud.northbound().row("Logical_Switch", id(&network));
    assert_eq!(switch["external_ids"]["neutron:network_name"], name);
}
