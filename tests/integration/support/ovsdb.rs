//! A second opinion on what is in OVN. It shares no code with the server's own client.

use std::io::{BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

/// Those in which a resource can have rows.
pub const TABLES: [&str; 18] = [
    "Logical_Switch",
    "Logical_Switch_Port",
    "DHCP_Options",
    "DNS",
    "Port_Group",
    "ACL",
    "Logical_Router",
    "Logical_Router_Port",
    "Logical_Router_Static_Route",
    "NAT",
    "HA_Chassis_Group",
    "HA_Chassis",
    "QoS",
    "Address_Set",
    "Meter",
    "Meter_Band",
    "BFD",
    "Load_Balancer",
];

pub struct Ovsdb {
    stream: BufReader<UnixStream>,
    database: &'static str,
}

impl Ovsdb {
    pub fn connect(socket: &Path, database: &'static str) -> Self {
        Self { stream: BufReader::new(UnixStream::connect(socket).unwrap()), database }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"id": 1, "method": method, "params": params});
        self.stream.get_mut().write_all(request.to_string().as_bytes()).unwrap();
        loop {
            let mut reply =
                Value::deserialize(&mut serde_json::Deserializer::from_reader(&mut self.stream))
                    .unwrap();
            if reply["id"] == 1 {
                assert!(reply["error"].is_null(), "{reply}");
                return reply["result"].take();
            }
        }
    }

    /// A table's rows. A map becomes an object, a UUID a string, and a set a list, unless it
    /// has exactly one member.
    pub fn rows(&mut self, table: &str) -> Vec<Value> {
        let result = self.call(
            "transact",
            json!([self.database, {"op": "select", "table": table, "where": []}]),
        );
        result[0]["rows"].as_array().unwrap().iter().map(plain).collect()
    }

    pub fn find(&mut self, table: &str, name: &str) -> Option<Value> {
        self.rows(table).into_iter().find(|row| row["name"] == name || row["_uuid"] == name)
    }

    /// The row with this name or UUID.
    #[track_caller]
    pub fn row(&mut self, table: &str, name: &str) -> Value {
        self.find(table, name).unwrap_or_else(|| panic!("{table} has no {name}"))
    }
}

fn plain(value: &Value) -> Value {
    match (value, value[0].as_str(), value[1].as_array()) {
        (Value::Object(row), ..) => {
            row.iter().map(|(name, value)| (name.clone(), plain(value))).collect()
        }
        (_, Some("uuid"), _) => value[1].clone(),
        (_, Some("set"), Some(members)) => members.iter().map(plain).collect(),
        (_, Some("map"), Some(pairs)) => Value::Object(
            pairs.iter().map(|pair| (pair[0].as_str().unwrap().into(), plain(&pair[1]))).collect(),
        ),
        _ => value.clone(),
    }
}
