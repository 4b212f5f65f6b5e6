//! Writes resources as JSON, straight from the Model into the reply.

use serde::Serialize;
use uuid::Uuid;

use super::{Cell, Field, Fields, Member, Reply, Resource, Shape, View};
use crate::policy::{Action, Condition, Policy};
use crate::types::Scalar;

/// How many resources [`Presenter::write_batch`] is given at a time.
pub(super) const BATCH_SIZE: usize = 32;
/// A buffer size that holds the JSON of most resources.
pub(super) const TYPICAL_BYTES: usize = 2000;

pub fn write(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("a reply has text keys only, and memory takes it all");
}

/// Like [`write`], but skips the search for characters to escape in values that can hold none.
pub(super) fn write_scalar(out: &mut Vec<u8>, scalar: &Scalar<'_>) {
    match scalar {
        Scalar::Id(id) => {
            quote(out, id.hyphenated().encode_lower(&mut Uuid::encode_buffer()).as_bytes())
        }
        Scalar::Mac(mac) => quote(out, &mac.ascii()),
        Scalar::Time(time) => quote(out, &time.ascii()),
        Scalar::Text(text) if text.is_empty() => quote(out, b""),
        Scalar::Text(text) if is_plain(text) => quote(out, text.as_bytes()),
        Scalar::Null => out.extend_from_slice(b"null"),
        _ => write(out, scalar),
    }
}

/// Writes `text` in quotes. Inlining lets a text of known length be copied without a call.
#[inline(always)]
fn quote(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    out.extend_from_slice(text);
    out.push(b'"');
}

/// Whether `text` needs no escaping. The loop never stops early, so that it can be vectorised.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is, byte| is & (byte >= b' ') & (byte != b'"') & (byte != b'\\'))
}

/// Writes `"name":`, after a comma unless the key is the object's first. The API's own names need
/// no escaping.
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
    table: &'static Fields<R>,
    /// Each field to show, with the condition that a resource must meet, if there is one.
    fields: Vec<(&'static Field<R>, Option<Condition>)>,
}

impl<'a, R: Resource> Presenter<'a, R> {
    /// Shows the fields that the `fields` query parameter names, or else all fields. Unknown names
    /// are ignored: Nova asks for fields of extensions that nucleon lacks.
    pub fn new(fields: &'static Fields<R>, policy: &Policy, view: View<'a>) -> Self {
        let mut wanted = view.call.values("fields");
        wanted.retain(|name| !name.is_empty());
        let is_wanted = |field: &&Field<R>| wanted.is_empty() || wanted.contains(&field.name());
        Self::of(fields, Some(policy), view, is_wanted)
    }

    /// Shows every field that the caller may read, whatever the call asked for.
    pub fn whole(view: View<'a>) -> Self {
        Self::under(R::POLICY, view)
    }

    /// Like [`Self::whole`], for a kind with several policies.
    pub fn under(policy: &Policy, view: View<'a>) -> Self {
        Self::of(R::fields(), Some(policy), view, |_| true)
    }

    /// Shows resources within another resource, as a security group shows its rules. As in Neutron,
    /// only the rules of the outer resource apply.
    pub(super) fn nested(view: View<'a>) -> Self {
        Self::of(R::fields(), None, view, |_| true)
    }

    fn of(
        table: &'static Fields<R>,
        policy: Option<&Policy>,
        view: View<'a>,
        is_wanted: impl Fn(&&Field<R>) -> bool,
    ) -> Self {
        let caller = &view.call.caller;
        let ruled = policy.map_or(Vec::new(), |it| caller.ruled_attributes(&it.rule(Action::Read)));
        let with_condition = |field: &'static Field<R>| {
            let has_rule = field.is_for_administrators || ruled.contains(&field.attribute());
            let condition =
                has_rule.then(|| field.read_condition(policy.unwrap_or(R::POLICY), view));
            match condition.as_ref().and_then(Condition::verdict) {
                Some(is_readable) => is_readable.then_some((field, None)),
                None => Some((field, condition)),
            }
        };
        let fields = table.all.iter().filter(|field| field.is_shown).filter(is_wanted);
        Self { view, table, fields: fields.filter_map(with_condition).collect() }
    }

    /// One resource in its envelope: `{"port": {…}}`.
    pub fn one(&self, name: &str, resource: &R) -> Reply {
        [b"{\"", name.as_bytes(), b"\":", &self.bare(resource), b"}"].concat()
    }

    /// A list of resources in its envelope: `{"ports": [{…}]}`.
    pub fn many(&self, name: &str, resources: &[&R]) -> Reply {
        let mut out = vec![b'{'];
        self.write_list(write_key(&mut out, name), resources);
        out.push(b'}');
        out
    }

    /// One resource with no envelope: `{…}`.
    pub fn bare(&self, resource: &R) -> Reply {
        self.write_batch(&[resource], usize::MAX).concat()
    }

    pub fn write_list(&self, out: &mut Vec<u8>, resources: &[&R]) {
        let objects =
            resources.chunks(BATCH_SIZE).flat_map(|some| self.write_batch(some, usize::MAX));
        write_items(out, objects, |out, object| out.extend(object));
    }

    /// The JSON object of each resource, up to and including the object that fills `room` bytes.
    ///
    /// A list spends most of its time waiting for memory. So each field is written for all the
    /// resources before the next field, which lets the processor wait for several loads at once.
    pub(super) fn write_batch(&self, resources: &[&R], room: usize) -> Vec<Reply> {
        let draft = |&it| (it, Vec::with_capacity(TYPICAL_BYTES));
        let mut drafts = Vec::from_iter(resources.iter().map(draft));
        for (field, condition) in &self.fields {
            let mut bytes = 0;
            drafts.retain_mut(|(resource, out)| {
                let has_room = bytes < room;
                let is_readable = match condition {
                    Some(condition) => self.view.satisfies(condition, *resource, self.table),
                    None => true,
                };
                if has_room && is_readable {
                    write_member(out, &field.label, &field.cell(resource, self.view));
                }
                bytes += out.len();
                has_room
            });
        }
        drafts.into_iter().map(|(_, members)| enclose(members)).collect()
    }
}

#[inline]
fn write_member(out: &mut Vec<u8>, label: &str, cell: &Cell<'_>) {
    match cell {
        Cell::Absent => {}
        Cell::Scalar(scalar) => {
            out.extend_from_slice(label.as_bytes());
            write_scalar(out, scalar);
        }
        Cell::Nested(write_nested) => {
            out.extend_from_slice(label.as_bytes());
            write_nested(out);
        }
    }
}

/// Makes an object of members that each start with a comma.
fn enclose(mut members: Vec<u8>) -> Vec<u8> {
    match members.first_mut() {
        Some(comma) => *comma = b'{',
        None => members.push(b'{'),
    }
    members.push(b'}');
    members
}
