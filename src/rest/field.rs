//! Field tables. A field's name, shape, default, documentation and place in the record are declared
//! once, in its kind's table, and the rest of `rest` reads them from that table.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use smallbox::space::S16;
use smallbox::{SmallBox, smallbox};

use super::{Error, Filter, Member, Presenter, Resource, Result, Shape, View, present, spelling};
use crate::model::{Index, Spellings};
use crate::policy::{Action, Condition, Policy};
use crate::types::Scalar;

/// A closure that writes a nested value as JSON. A long list makes millions of these closures, so
/// they stay off the heap.
type Writer<'a> = SmallBox<dyn Fn(&mut Vec<u8>) + 'a, S16>;

/// A field's value in a reply, borrowed from the Model where it can be.
pub enum Cell<'a> {
    Scalar(Scalar<'a>),
    Nested(Writer<'a>),
    /// The field is left out.
    Absent,
}

impl<'a> Cell<'a> {
    pub fn nested(value: impl Serialize + 'a) -> Self {
        Self::written_by(move |out| present::write(out, &value))
    }

    /// Like [`Self::nested`] for a list of scalars, and quicker.
    pub fn scalars(items: impl Iterator<Item: Into<Scalar<'a>>> + Clone + 'a) -> Self {
        Self::written_by(move |out| {
            present::write_items(out, items.clone(), |out, item| {
                present::write_scalar(out, &item.into())
            });
        })
    }

    /// Like [`Self::scalars`], for a list of objects that each have `N` scalar members.
    pub fn records<const N: usize>(
        items: impl Iterator<Item = [(&'static str, Scalar<'a>); N]> + Clone + 'a,
    ) -> Self {
        Self::written_by(move |out| {
            present::write_items(out, items.clone(), |out, members| {
                out.push(b'{');
                members.iter().for_each(|(name, it)| {
                    present::write_scalar(present::write_key(out, name), it)
                });
                out.push(b'}');
            });
        })
    }

    /// A list of whole resources of another kind.
    pub fn resources<R: Resource>(view: View<'a>, resources: Vec<&'a R>) -> Self {
        Self::written_by(move |out| Presenter::nested(view).write_list(out, &resources))
    }

    fn written_by(write: impl Fn(&mut Vec<u8>) + 'a) -> Self {
        Self::Nested(smallbox!(write))
    }
}

impl<'a, T: Into<Scalar<'a>>> From<T> for Cell<'a> {
    fn from(value: T) -> Self {
        Self::Scalar(value.into())
    }
}

type Show<R> = for<'a> fn(&'a R, View<'a>) -> Cell<'a>;
type Store<R> = Box<dyn Fn(&mut R, &Input) -> Result<()> + Send + Sync>;
type Refers = fn(View<'_>, &str) -> Result<()>;

/// One attribute of a resource in the API. A field is read-only unless declared otherwise. A list
/// can be filtered and sorted by any scalar field.
pub struct Field<R> {
    name: &'static str,
    /// The text `,"name":`, prepared so that a reply can append it in one copy.
    pub(super) label: String,
    pub member: Member,
    pub show: Show<R>,
    /// Whether the field is hidden from everyone but administrators, whatever the rules say.
    pub(super) is_for_administrators: bool,
    pub index: Option<Index<R>>,
    pub is_shown: bool,
    /// The shape with which a filter's values are parsed, if it is not the field's own shape.
    pub(super) filter_shape: Option<Shape>,
    keeps_spelling: bool,
    /// A value that Neutron accepts and nucleon refuses, with the reason.
    unsupported: Option<(&'static str, &'static str)>,
    creatable: bool,
    updatable: bool,
    store: Option<Store<R>>,
    refers: Option<Refers>,
}

impl<R: Resource> Field<R> {
    pub fn new(name: &'static str, shape: Shape, doc: &'static str, show: Show<R>) -> Self {
        Self {
            name,
            label: format!(",\"{name}\":"),
            member: Member::optional(name, shape).doc(doc),
            show,
            is_for_administrators: false,
            index: None,
            is_shown: true,
            filter_shape: None,
            keeps_spelling: false,
            unsupported: None,
            creatable: false,
            updatable: false,
            store: None,
            refers: None,
        }
    }

    /// A field that a create may give, and that no reply shows.
    pub fn argument(name: &'static str, shape: Shape, doc: &'static str) -> Self {
        Self {
            is_shown: false,
            ..Self::new(name, shape, doc, |_, _| Scalar::Null.into()).creatable()
        }
    }

    /// Lets a create give the field.
    pub fn creatable(self) -> Self {
        Self { creatable: true, ..self }
    }

    /// Requires a create to give the field.
    pub fn required(mut self) -> Self {
        self.member.required = true;
        self.creatable()
    }

    /// Lets a create or an update give the field.
    pub fn writable(self) -> Self {
        Self { updatable: true, ..self.creatable() }
    }

    /// Lets an update give the field, but not a create.
    pub fn updatable(self) -> Self {
        Self { updatable: true, ..self }
    }

    pub fn default(mut self, value: impl Into<Value>) -> Self {
        self.member.default = Some(value.into());
        self
    }

    /// Sets how a given value is stored in the record. Without `store`, the kind's own code reads
    /// the value from the [`Input`].
    pub fn store<V: DeserializeOwned + 'static>(self, store: fn(&mut R, V)) -> Self {
        let name = self.name;
        let store = move |record: &mut R, input: &Input| {
            input.get(name)?.into_iter().for_each(|value| store(record, value));
            Ok(())
        };
        Self { store: Some(Box::new(store)), ..self }
    }

    /// Requires a given value to be the id of a `T` in the caller's scope.
    pub fn refers_to<T: Resource>(self) -> Self {
        Self { refers: Some(|view, id| view.find::<T>(id).map(drop)), ..self }
    }

    /// Declares that `index` holds the field's value, so that filters can use the index.
    pub fn indexed(self, index: Index<R>) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Declares that the field's value is one of `words`, which a filter may give in any letter
    /// case.
    pub fn one_of(self, words: &'static [&'static str]) -> Self {
        Self { filter_shape: Some(Shape::Choice(words)), ..self }
    }

    /// Makes the addresses in the field read back as the client wrote them, as they do in Neutron
    /// for this field.
    pub fn keeping_spelling(self) -> Self {
        Self { keeps_spelling: true, ..self }
    }

    /// Hides the field from everyone but administrators, whatever the rules say.
    pub fn for_administrators(self) -> Self {
        Self { is_for_administrators: true, ..self }
    }

    /// Refuses one particular value, and tells the client the reason.
    pub fn refusing(self, value: &'static str, reason: &'static str) -> Self {
        Self { unsupported: Some((value, reason)), ..self }
    }

    /// The field's value in a reply.
    #[inline]
    pub(super) fn cell<'a>(&'a self, record: &'a R, view: View<'a>) -> Cell<'a> {
        let cell = self.value(record, view);
        match self.keeps_spelling.then(|| record.standard().spellings.get(self.name)).flatten() {
            Some(spellings) => spelling::restore(cell, spellings),
            None => cell,
        }
    }

    #[inline]
    fn value<'a>(&self, record: &'a R, view: View<'a>) -> Cell<'a> {
        match view.call.translator {
            None => (self.show)(record, view),
            Some(it) => {
                it.show(record, self.name, view).unwrap_or_else(|| (self.show)(record, view))
            }
        }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn scalar<'a>(&self, record: &'a R, view: View<'a>) -> Scalar<'a> {
        match self.value(record, view) {
            Cell::Scalar(scalar) => scalar,
            Cell::Nested(_) | Cell::Absent => Scalar::Null,
        }
    }

    /// The attribute whose rule says who may read the field. Both names of the project go by one
    /// rule.
    pub(super) fn attribute(&self) -> &'static str {
        if self.name == "tenant_id" { "project_id" } else { self.name }
    }

    /// The condition on which the caller may read the field.
    pub(super) fn read_condition(&self, policy: &Policy, view: View<'_>) -> Condition {
        match self.is_for_administrators {
            true => Condition::always(view.call.caller.is_admin()),
            false => view.read_condition(policy, self.attribute()),
        }
    }

    /// Whether a list can be filtered and sorted by this field.
    pub fn is_key(&self) -> bool {
        self.is_shown && self.member.shape.is_scalar()
    }

    fn accepts(&self, action: Action) -> bool {
        match action {
            Action::Read => self.is_shown,
            Action::Create => self.creatable,
            Action::Update | Action::Delete => self.updatable,
        }
    }
}

/// The checked attributes of one resource in a request. For a create, defaults are filled in.
#[derive(Default)]
pub struct Input {
    values: Map<String, Value>,
    /// The client's spellings, for each given field that keeps its spelling.
    spellings: Vec<(&'static str, Spellings)>,
}

impl Input {
    /// Checks a body that is not a resource against `shape`, which must be a record. `envelope` is
    /// the key that wraps the body, if any.
    pub fn read(shape: &Shape, envelope: Option<&str>, body: &Value) -> Result<Self> {
        let (name, body) = match envelope {
            Some(name) => (name, unwrap(name, body)?),
            None => ("the body", body),
        };
        let checked = shape.check(body).map_err(|mismatch| mismatch.of(name))?;
        Ok(Self { values: checked.as_object().cloned().unwrap_or_default(), spellings: Vec::new() })
    }

    pub(super) fn values(&self) -> &Map<String, Value> {
        &self.values
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub fn get<V: DeserializeOwned>(&self, name: &str) -> Result<Option<V>> {
        self.values
            .get(name)
            .map(V::deserialize)
            .transpose()
            .map_err(|reason| Error::attribute(name, reason))
    }

    /// Like [`Self::get`], but null means the same as leaving the attribute out.
    pub fn given<V: DeserializeOwned>(&self, name: &str) -> Result<Option<V>> {
        Ok(self.get::<Option<V>>(name)?.flatten())
    }
}

pub fn unwrap<'a>(name: &str, body: &'a Value) -> Result<&'a Value> {
    body.get(name)
        .ok_or_else(|| Error::malformed(format!("Unable to find '{name}' in request body")))
}

/// The field table of one kind.
pub struct Fields<R> {
    pub all: Vec<Field<R>>,
    /// Filters other than the equality of a field.
    pub filters: Vec<Filter<R>>,
    /// The name of the resource's schema in the OpenAPI document.
    title: &'static str,
}

impl<R: Resource> Fields<R> {
    pub fn new(all: impl IntoIterator<Item = Field<R>>) -> Self {
        Self { all: all.into_iter().collect(), filters: Vec::new(), title: R::KIND.title() }
    }

    /// Sets the schema's name, for a kind that has a second field table.
    pub fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    /// Adds filters. A filter that has a field's name replaces that field's equality filter.
    pub fn filters(mut self, filters: impl IntoIterator<Item = Filter<R>>) -> Self {
        self.filters.extend(filters);
        self
    }

    pub fn get(&self, name: &str) -> Option<&Field<R>> {
        self.all.iter().find(|field| field.name() == name)
    }

    pub fn check(&self, action: Action, body: &Value) -> Result<Input> {
        let kind = R::KIND.name();
        let not_an_object = || Error::malformed(format!("Object '{kind}' contains invalid data"));
        let mut input = Input::default();
        for (name, value) in body.as_object().ok_or_else(not_an_object)? {
            let field = match self.get(name) {
                Some(field) if field.accepts(action) => Ok(field),
                Some(_) if action == Action::Create => {
                    Err(format!("Attribute '{name}' not allowed in POST"))
                }
                Some(_) => Err(format!("Cannot update read-only attribute {name}")),
                None => Err(format!("Unrecognized attribute(s) '{name}'")),
            };
            let field = field.map_err(Error::malformed)?;
            if let Some((_, reason)) = field.unsupported.filter(|(word, _)| value == word) {
                return Err(Error::attribute(name, reason));
            }
            let checked = field.member.shape.check(value).map_err(|mismatch| mismatch.of(name))?;
            if field.keeps_spelling {
                input.spellings.push((field.name, spelling::differences(value, &checked)));
            }
            input.values.insert(name.clone(), checked);
        }
        if action == Action::Create {
            self.complete(&mut input)?;
        }
        Ok(input)
    }

    fn complete(&self, input: &mut Input) -> Result<()> {
        for Member { name, required, default, .. } in self.all.iter().map(|field| &field.member) {
            match default {
                _ if input.has(name) => {}
                Some(default) => drop(input.values.insert(name.to_string(), default.clone())),
                None if *required => {
                    return Err(Error::malformed(format!(
                        "Failed to parse request. Required attribute '{name}' not specified"
                    )));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Copies into `record` each value that the table can store.
    pub fn apply(&self, view: View<'_>, input: &Input, record: &mut R) -> Result<()> {
        let given =
            self.all.iter().filter_map(|field| Some((field, input.values.get(field.name())?)));
        for (field, value) in given {
            if let Some((refers, id)) = field.refers.zip(value.as_str()) {
                refers(view, id)?;
            }
            if let Some(store) = &field.store {
                store(record, input)?;
            }
        }
        for (name, spellings) in &input.spellings {
            let all = &mut record.standard_mut().spellings;
            match spellings.is_empty() {
                true => all.remove(*name),
                false => all.insert((*name).into(), spellings.clone()),
            };
        }
        Ok(())
    }

    /// The form of the resource in a reply, or in the body of a create or an update.
    pub fn shape(&self, action: Action) -> Shape {
        let fields = self.all.iter().filter(|field| field.accepts(action));
        let members = fields.map(|field| match action {
            Action::Create => field.member.clone(),
            _ => Member { required: false, default: None, ..field.member.clone() },
        });
        let suffix = if action == Action::Read { String::new() } else { format!("{action:?}") };
        Shape::Record(members.collect()).named(format!("{}{suffix}", self.title))
    }
}
