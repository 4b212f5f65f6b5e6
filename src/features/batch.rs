//! `POST /v2.0/batch`: several writes on one fork of the Model, so that all commit or none does.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::writes::Writes;
use crate::model::Fork;
use crate::policy::Policy;
use crate::rest::{
    Call, Error, Input, MAX_BULK, Member, Method, Operation, Reply, Result, Shape, reply,
    write_options,
};

const ENVELOPE: &str = "batch";

/// Each request in a batch is judged by its own rules.
const POLICY: &Policy = &Policy::new("batch", &[]);
/// The most bytes in a batch's replies and resolved references, which a short request could
/// otherwise make huge.
const MAX_BYTES: usize = 16 << 20;

static WRITES: LazyLock<Writes> = LazyLock::new(|| {
    Writes::of(super::operations().into_iter().filter(|it| it.path != "/v2.0/batch"))
});

#[derive(Deserialize)]
struct Request {
    name: Option<String>,
    method: String,
    path: String,
    #[serde(default)]
    body: Value,
    revision_number: Option<u64>,
}

#[derive(Serialize)]
struct Outcome {
    name: Option<String>,
    status: u16,
    body: Value,
}

#[derive(Default)]
struct Batch {
    outcomes: Vec<Outcome>,
    bytes: usize,
    resources: usize,
}

fn request() -> Shape {
    let members = vec![
        Member::optional("name", Shape::TEXT).doc("What later requests call its reply."),
        Member::required("method", Shape::Choice(&["POST", "PUT", "DELETE"])),
        Member::required("path", Shape::Text { max: 2048 }).doc(
            "Such as `/v2.0/ports`. A segment `{NAME.port.id}` is that value of an earlier reply.",
        ),
        Member::optional("body", Shape::Any).doc(
            "Anywhere in it, `{\"$ref\": \"NAME.port.id\"}` is that value of an earlier reply.",
        ),
        Member::optional("revision_number", Shape::COUNT).doc("As in `If-Match`."),
    ];
    Shape::Record(members).list().under("requests")
}

pub fn operations() -> Vec<Operation> {
    let outcome = Shape::Record(vec![
        Member::required("name", Shape::TEXT.or_null()),
        Member::required("status", Shape::COUNT),
        Member::required("body", Shape::Any),
    ]);
    let batch = Operation::write(Method::Post, "/batch", "Make several writes, all or none", run);
    let batch = batch.takes(request().under(ENVELOPE));
    vec![
        batch
            .gives(200, outcome.list().under("results").under(ENVELOPE))
            .governed_by(POLICY)
            .open_to_all(),
    ]
}

fn run(fork: &mut Fork, call: &Call) -> Result<Reply> {
    if call.caller.has_access_rules {
        let message = "A token with access rules cannot make a batch, whose paths they do not see.";
        return Err(Error::new(403, "PolicyNotAuthorized", message));
    }
    if call.revision.is_some() {
        return Err(Error::malformed(
            "A batch takes no If-Match: give a request a revision_number",
        ));
    }
    let requests: Vec<Request> =
        Input::read(&request(), Some(ENVELOPE), &call.body)?.get("requests")?.unwrap_or_default();
    let (mut batch, call) = (Batch::default(), Call { body: Value::Null, ..call.clone() });
    for (index, request) in requests.into_iter().enumerate() {
        let name = request.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        batch.add(request, fork, &call).map_err(|error| Error {
            message: format!("requests[{index}]{name}: {}", error.message),
            ..error
        })?;
    }
    reply(json!({ENVELOPE: {"results": batch.outcomes}}))
}

impl Batch {
    fn add(&mut self, request: Request, fork: &mut Fork, call: &Call) -> Result<()> {
        let Request { name, method, path, mut body, revision_number: revision } = request;
        if name.as_ref().is_some_and(|name| name.contains('.') || self.named(name).is_some()) {
            return Err(Error::attribute("name", "it must be unique, and have no dot"));
        }
        let (path, query) = path.split_once('?').unwrap_or((&path, ""));
        let query = Vec::from_iter(url::form_urlencoded::parse(query.as_bytes()).into_owned());
        if let Some((name, _)) =
            query.iter().find(|(name, _)| write_options::PARAMETERS.contains(&&**name))
        {
            return Err(Error::malformed(format!("'{name}' is for the batch as a whole")));
        }
        let path = path.strip_prefix("/v2.0").unwrap_or(path).trim_matches('/');
        let segments: Vec<_> = path.split('/').map(|it| self.segment(it)).collect::<Result<_>>()?;
        let method = match method.as_str() {
            "POST" => Method::Post,
            "PUT" => Method::Put,
            _ => Method::Delete,
        };
        let (status, write, path) = WRITES.find(method, &segments, call)?;
        if !body.is_null() && (method == Method::Delete || !body.is_object()) {
            return Err(Error::attribute("body", "it must be an object, and a DELETE has none"));
        }
        self.resolve(&mut body)?;
        let members = body.as_object().into_iter().flat_map(|body| body.values());
        self.resources += members.filter_map(Value::as_array).map(Vec::len).sum::<usize>().max(1);
        if self.resources > MAX_BULK {
            return Err(Error::malformed(format!(
                "A batch can write {MAX_BULK} resources at most"
            )));
        }
        let reply = write(fork, &Call { path, query, body, revision, ..call.clone() })?;
        self.count_bytes(reply.len())?;
        self.outcomes.push(Outcome {
            name,
            status,
            body: serde_json::from_slice(&reply).unwrap_or_default(),
        });
        Ok(())
    }

    fn named(&self, name: &str) -> Option<&Value> {
        self.outcomes.iter().find(|it| it.name.as_deref() == Some(name)).map(|it| &it.body)
    }

    /// Returns the value in an earlier reply that a reference such as `NAME.member.0.member` names.
    fn look_up(&mut self, reference: &str) -> Result<Value> {
        let mut parts = reference.split('.');
        let found = parts.next().and_then(|name| self.named(name)).and_then(|reply| {
            parts.try_fold(reply, |it, part| {
                it.get(part).or_else(|| it.get(part.parse::<usize>().ok()?))
            })
        });
        let missing = || {
            Error::malformed(format!("No earlier reply has a single value at '{reference:.255}'"))
        };
        let value =
            found.filter(|it| !it.is_object() && !it.is_array()).ok_or_else(missing)?.clone();
        self.count_bytes(value.as_str().map_or(0, str::len)).map(|()| value)
    }

    fn resolve(&mut self, value: &mut Value) -> Result<()> {
        match value {
            Value::Object(members) => match members.get("$ref").and_then(Value::as_str) {
                Some(reference) if members.len() == 1 => *value = self.look_up(reference)?,
                _ => members.values_mut().try_for_each(|member| self.resolve(member))?,
            },
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.resolve(item))?,
            _ => {}
        }
        Ok(())
    }

    fn segment(&mut self, text: &str) -> Result<String> {
        match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(reference) => Ok(match self.look_up(reference)? {
                Value::String(text) => text,
                other => other.to_string(),
            }),
            None => percent_encoding::percent_decode_str(text)
                .decode_utf8()
                .ok()
                .filter(|text| !text.contains('\0'))
                .map(Into::into)
                .ok_or_else(|| Error::attribute("path", "it is not UTF-8, or has U+0000")),
        }
    }

    fn count_bytes(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        let message =
            || format!("The replies of a batch can take {} MiB at most.", MAX_BYTES >> 20);
        (self.bytes <= MAX_BYTES).then_some(()).ok_or_else(|| Error::malformed(message()))
    }
}
