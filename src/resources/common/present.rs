//! Writes resources as JSON, straight from the Model into the reply.

use serde::Serialize;
use uuid::Uuid;

use super::{Cell, Field, Fields, Member, Reply, Resource, Shape, View};
use crate::policy::Action;
use crate::types::Scalar;

pub fn write(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("a reply has text keys only, and memory takes it all");
}

/// Like [`write`], without searching for what to escape in values that can hold none.
pub(super) fn write_scalar(out: &mut Vec<u8>, scalar: &Scalar<'_>) {
    let mut quote =
        |text: &[u8]| [b"\"", text, b"\""].iter().for_each(|it| out.extend_from_slice(it));
    match scalar {
        Scalar::Id(id) => {
            quote(id.hyphenated().encode_lower(&mut Uuid::encode_buffer()).as_bytes())
        }
        Scalar::Mac(mac) => quote(&mac.ascii()),
        Scalar::Time(time) => quote(&time.ascii()),
        Scalar::Text(text) if is_plain(text) => quote(text.as_bytes()),
        Scalar::Null => out.extend_from_slice(b"null"),
        _ => write(out, scalar),
    }
}

/// It does not stop early, so that it can look at many bytes at once.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is, byte| is & (byte >= b' ') & (byte != b'"') & (byte != b'\\'))
}

/// Writes `"name":`, after a comma unless it opens an object. Our names need no escaping.
#[inline]
pub(super) fn write_key<'o>(out: &'o mut Vec<u8>, name: &str) -> &'o mut Vec<u8> {
    if out.last() != Some(&b'{') {
        out.push(b',');
    }
    out.push(b'"');
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b"\":");
    out
}

pub(super) fn write_items<T>(
    out: &mut Vec<u8>,
    items: impl Iterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    out.push(b'[');
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(b']');
}

pub fn fields_parameter() -> Member {
    Member::optional("fields", Shape::TEXT.list()).doc("Show these fields only.")
}

/// Shows the fields that a call asked for and its caller may read.
pub struct Presenter<'a, R: 'static> {
    view: View<'a>,
    fields: Vec<&'static Field<R>>,
}

impl<'a, R: Resource> Presenter<'a, R> {
    /// Unknown names in `fields` are ignored: Nova asks for those of extensions that we lack.
    pub fn new(fields: &'static Fields<R>, view: View<'a>) -> Self {
        let mut wanted = view.call.values("fields");
        wanted.retain(|name| !name.is_empty());
        let is_wanted = |field: &&Field<R>| wanted.is_empty() || wanted.contains(&field.name());
        Self::of(fields, view, is_wanted)
    }

    /// Shows every field, whatever the call asked for.
    pub fn whole(view: View<'a>) -> Self {
        Self::of(R::fields(), view, |_| true)
    }

    fn of(
        fields: &'static Fields<R>,
        view: View<'a>,
        is_wanted: impl Fn(&&Field<R>) -> bool,
    ) -> Self {
        Self {
            view,
            fields: fields.all.iter().filter(|field| field.is_shown).filter(is_wanted).collect(),
        }
    }

    /// `{"port": {…}}`
    pub fn one(&self, name: &str, resource: &R) -> Reply {
        let mut out = Vec::with_capacity(1024);
        out.push(b'{');
        write_key(&mut out, name);
        self.write_resource(&mut out, resource);
        out.push(b'}');
        out
    }

    /// `{"ports": [{…}]}`
    pub fn many(&self, name: &str, resources: &[&R]) -> Reply {
        let mut out = vec![b'{'];
        self.write_list(write_key(&mut out, name), resources);
        out.push(b'}');
        out
    }

    /// `{…}`
    pub fn bare(&self, resource: &R) -> Reply {
        let mut out = Vec::new();
        self.write_resource(&mut out, resource);
        out
    }

    pub fn write_list(&self, out: &mut Vec<u8>, resources: &[&R]) {
        write_items(out, resources.iter(), |out, resource| self.write_resource(out, resource));
    }

    pub(super) fn write_resource(&self, out: &mut Vec<u8>, resource: &R) {
        let standing = self.view.standing(resource);
        out.push(b'{');
        for field in self.fields.iter().filter(|field| field.rule.allows(Action::Read, standing)) {
            match (field.show)(resource, self.view) {
                Cell::Absent => {}
                Cell::Scalar(scalar) => write_scalar(write_key(out, field.name()), &scalar),
                Cell::Nested(write_nested) => write_nested(write_key(out, field.name())),
            }
        }
        out.push(b'}');
    }
}
