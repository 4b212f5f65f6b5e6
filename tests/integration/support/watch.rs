//! A client of the watch, and the copy of the lists that it keeps.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Lines};

use reqwest::blocking::Response;
use serde_json::Value;

use super::{Client, id, items, text};

pub struct Watch(Lines<BufReader<Response>>);

#[derive(Debug, PartialEq)]
pub struct Event {
    pub position: String,
    pub data: Value,
}

/// Resources by their type and id, as of a position.
pub struct Mirror {
    pub position: String,
    pub resources: BTreeMap<(String, String), Value>,
}

impl Watch {
    /// The error is the status, if there was one.
    pub fn try_open(client: &Client, query: &str) -> Result<Self, Option<u16>> {
        let response = client.begin("GET", &format!("watch?{query}"), "").map_err(|_| None)?;
        if response.status() != 200 {
            return Err(Some(response.status().as_u16()));
        }
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Ok(Self(BufReader::new(response).lines()))
    }

    #[track_caller]
    pub fn open(client: &Client, query: &str) -> Self {
        Self::try_open(client, query).unwrap()
    }

    /// The next so many changes, each as `VERB TYPE NAME`.
    pub fn news(&mut self, count: usize) -> Vec<String> {
        self.take(count).map(|event| event.summary()).collect()
    }
}

/// Changes, until the stream ends. Half an event is none.
impl Iterator for Watch {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        let mut fields = BTreeMap::new();
        loop {
            match self.0.next()?.ok()?.split_once(": ") {
                Some((name, value)) => drop(fields.insert(name.to_owned(), value.to_owned())),
                None if fields.get("event").is_none_or(|name| name == "bookmark") => fields.clear(),
                None => {
                    let data: Value = serde_json::from_str(&fields["data"]).unwrap();
                    assert_eq!(data["event"], fields["event"]);
                    return Some(Event { position: fields["id"].clone(), data });
                }
            }
        }
    }
}

impl Event {
    pub fn summary(&self) -> String {
        let name = self.data["resource"]["name"].as_str().unwrap_or_default();
        format!("{} {} {name}", text(&self.data["event"]), text(&self.data["type"])).trim().into()
    }
}

impl Mirror {
    /// Lists these kinds until all the lists are of one position.
    pub fn list(client: &Client, kinds: &[&str]) -> Self {
        let position =
            || client.get("ports?limit=1").header("x-nucleon-position").unwrap().to_owned();
        for _ in 0..100 {
            let (before, mut resources) = (position(), BTreeMap::new());
            for kind in kinds {
                let name = if *kind == "policy" { "qos_policy" } else { kind };
                let list = client.list(kind, "");
                resources.extend(
                    items(&list).iter().map(|it| ((name.into(), id(it).into()), it.clone())),
                );
            }
            if position() == before {
                return Self { position: before, resources };
            }
        }
        panic!("the lists do not hold still");
    }

    /// A gap or a repeat is an event that does not fit what is known.
    pub fn apply(&mut self, Event { position, mut data }: Event) {
        let (key, resource) =
            ((text(&data["type"]).into(), id(&data).into()), data["resource"].take());
        let fits = match text(&data["event"]) {
            "created" => self.resources.insert(key, resource).is_none(),
            "updated" => {
                self.resources.insert(key, resource.clone()).is_some_and(|old| old != resource)
            }
            _ => self.resources.remove(&key) == Some(resource),
        };
        assert!(fits, "{data} at {position} does not follow from {}", self.position);
        self.position = position;
    }
}
