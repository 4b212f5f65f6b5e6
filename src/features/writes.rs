//! Finds a write's handler by its method and path, for the calls that stand for several writes.

use crate::rest::Call;
use crate::rest::{AnyWriter, Error, Handler, Method, Operation, Result};

pub struct Writes(matchit::Router<Operation>);

impl Writes {
    pub fn of(operations: impl IntoIterator<Item = Operation>) -> Self {
        let mut router = matchit::Router::new();
        for operation in operations.into_iter().filter(|it| it.method != Method::Get) {
            let key = route_key(operation.method, operation.path.split('/').skip(2));
            router.insert(key, operation).expect("no two operations share a method and a path");
        }
        Self(router)
    }

    /// Takes the segments of a path after `/v2.0`. Returns the write's status, its handler, and the
    /// values of its path's parameters.
    pub fn find(
        &self,
        method: Method,
        segments: &[String],
        call: &Call,
    ) -> Result<(u16, AnyWriter, Vec<String>)> {
        let missing =
            || Error::typed_not_found("HTTPNotFound", "No write has this method and path.");
        let key = route_key(method, segments.iter().map(String::as_str));
        let operation = self.0.at(&key).map_err(|_| missing())?.value;
        // The key has lost some of each segment's text, so the values come from the segments.
        let pairs = operation.path.split('/').skip(2).zip(segments);
        let values =
            pairs.filter(|(part, _)| part.starts_with('{')).map(|(_, value)| value.clone());
        match operation.admit(call)? {
            Handler::Write(write) => Ok((operation.status, write, values.collect())),
            _ => Err(missing()),
        }
    }
}

/// Joins a method and a path into the text that the router matches. Neutron takes a hyphen and an
/// underscore alike. A segment that is empty or holds a slash can only be a parameter's value, so
/// a placeholder stands in for it.
fn route_key<'a>(method: Method, segments: impl Iterator<Item = &'a str>) -> String {
    let segments = segments.map(|it| if it.is_empty() || it.contains('/') { "?" } else { it });
    segments.fold(format!("/{method:?}"), |key, segment| key + "/" + &segment.replace('-', "_"))
}
