//! `GET /v2.0/watch`: the query parameters of a watch, and the content of its events.

use itertools::Itertools;
use serde_json::json;

use super::{Change, Verb};
use crate::kinds;
use crate::model::{Key, Kind, Model};
use crate::policy::{Caller, Policy};
use crate::rest::{Call, Error, Handler, Member, Method, Operation, Result, Shape};
use crate::types::Word;

/// A watch reports what the rules would let its caller list.
const POLICY: &Policy = &Policy::new("watch", &[]);

fn parameters() -> Vec<Member> {
    vec![
        Member::optional("position", Shape::TEXT).doc(
            "A list's `X-Nucleon-Position`, or an event's id. `Last-Event-ID` takes its place. \
             Without either, the watch starts now.",
        ),
        Member::optional("type", Shape::TEXT.list()).doc("Only these types, such as `port`."),
        Member::optional("project_id", Shape::TEXT.list()).doc("Only what these projects own."),
    ]
}

pub fn operations() -> Vec<Operation> {
    let summary = "Follow the changes that the caller may see, as server-sent events";
    let watch = Operation::new(Method::Get, "/watch", summary.into(), Handler::Watch);
    vec![watch.query(parameters()).gives(200, None).governed_by(POLICY).open_to_all()]
}

/// The changes that a watcher wants.
pub struct WatchFilter {
    call: Call,
    kinds: Vec<Kind>,
}

impl WatchFilter {
    pub fn read(call: &Call) -> Result<Self> {
        let known = parameters();
        if let Some((name, _)) =
            call.query.iter().find(|(name, _)| known.iter().all(|it| it.name != *name))
        {
            let known = known.iter().map(|it| &it.name).join(", ");
            return Err(Error::malformed(format!("A watch takes {known}, and not '{name:.64}'")));
        }
        let all = || Kind::all().filter(|&kind| kinds::watchable(kind).is_some());
        let kind = |name: &str| {
            all().find(|kind| name == kind.name() || name == kind.plural()).ok_or_else(|| {
                let known = all().map(Kind::name).join(", ");
                Error::attribute("type", format!("'{name:.64}' is not one of {known}"))
            })
        };
        let kinds: Vec<_> =
            call.values("type").iter().flat_map(|it| it.split(',')).map(kind).try_collect()?;
        Ok(Self {
            call: call.clone(),
            kinds: if kinds.is_empty() { all().collect() } else { kinds },
        })
    }

    pub fn caller(&self) -> &Caller {
        &self.call.caller
    }

    pub fn set_caller(&mut self, caller: Caller) {
        self.call.caller = caller.into();
    }

    /// The name and data of the event for a record, if the record has a change that the watcher
    /// wants.
    pub fn event(&self, key: Key, models: [&Model; 2]) -> Option<(Verb, String)> {
        let key = Some(key).filter(|key| self.kinds.contains(&key.kind))?;
        let Change { verb, kind, seen } = Change::of(key, models, &self.call)?;
        let projects = self.call.values("project_id");
        if !projects.is_empty() && !projects.contains(&seen.project.as_str()) {
            return None;
        }
        let (word, kind, id) = (verb.word(), kind.name(), json!(seen.id));
        let resource = String::from_utf8_lossy(&seen.body);
        Some((
            verb,
            format!(r#"{{"event":"{word}","type":"{kind}","id":{id},"resource":{resource}}}"#),
        ))
    }
}
