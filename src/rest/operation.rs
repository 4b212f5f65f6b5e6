//! One route of the API: its handler and its documentation, side by side.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::{Call, Error, Listing, Member, Prerequisite, Result, SearchBudget, Shape, View};
use crate::model::Fork;
use crate::policy::{Action, Policy};

/// The JSON body of a reply. Empty if the reply has no body.
pub type Reply = Vec<u8>;

pub fn reply(body: impl Serialize) -> Result<Reply> {
    let mut reply = Vec::new();
    super::present::write(&mut reply, &body);
    Ok(reply)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Get,
    Post,
    Put,
    Delete,
}

impl Method {
    pub fn action(self) -> Action {
        match self {
            Self::Get => Action::Read,
            Self::Post => Action::Create,
            Self::Put => Action::Update,
            Self::Delete => Action::Delete,
        }
    }
}

type Reader = Arc<dyn Fn(View<'_>) -> Result<Reply> + Send + Sync>;
/// The handler of a list request. It returns `None` if the [`SearchBudget`] runs out.
pub type Lister =
    Arc<dyn Fn(View<'_>, SearchBudget) -> Result<Option<Box<dyn Listing>>> + Send + Sync>;
pub type Writer = fn(&mut Fork, &Call) -> Result<Reply>;
pub type AnyWriter = Arc<dyn Fn(&mut Fork, &Call) -> Result<Reply> + Send + Sync>;

#[derive(Clone)]
pub enum Handler {
    Read(Reader),
    List(Lister),
    Write(AnyWriter),
    /// A stream of the changes that the caller may see.
    Watch,
}

/// A write that must sometimes run before a read, such as creating a default security group.
#[derive(Clone, Copy)]
pub struct Preparation {
    pub is_needed: fn(View<'_>) -> bool,
    pub run: Writer,
}

/// How [`Operation::rule`] finds the name of a route's rule.
pub(super) enum RuleName {
    /// The rule is named after the end of the path, as `add_subports` is, or else after the method
    /// and the resource, as `update_trunk` is.
    Regular,
    Irregular(String),
    None,
}

pub struct Operation {
    /// The policy that governs the route. Without a policy, every call is denied.
    pub policy: Option<&'static Policy>,
    pub(super) rule: RuleName,
    /// Whether the handler checks the rules of single attributes too, as a collection's do.
    pub checks_attributes: bool,
    pub method: Method,
    pub path: String,
    pub summary: String,
    pub query: Vec<Member>,
    pub request: Option<Shape>,
    /// The HTTP status of a successful call.
    pub status: u16,
    pub reply: Option<Shape>,
    pub handler: Handler,
    pub preparation: Option<Preparation>,
    pub prerequisites: &'static [Prerequisite],
}

impl Operation {
    pub fn read(
        path: &str,
        summary: impl Into<String>,
        handler: impl Fn(View<'_>) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        Self::new(Method::Get, path, summary.into(), Handler::Read(Arc::new(handler)))
    }

    pub fn write(
        method: Method,
        path: &str,
        summary: impl Into<String>,
        handler: impl Fn(&mut Fork, &Call) -> Result<Reply> + Send + Sync + 'static,
    ) -> Self {
        Self::new(method, path, summary.into(), Handler::Write(Arc::new(handler)))
    }

    pub fn new(method: Method, path: &str, summary: String, handler: Handler) -> Self {
        let path = format!("/v2.0{path}");
        Self {
            method,
            path,
            summary,
            query: Vec::new(),
            request: None,
            status: 204,
            reply: None,
            handler,
            policy: None,
            rule: RuleName::Regular,
            checks_attributes: false,
            preparation: None,
            prerequisites: &[],
        }
    }

    pub fn governed_by(self, policy: &'static Policy) -> Self {
        Self { policy: Some(policy), ..self }
    }

    /// Names the rule that the handler checks, for a route whose rule has an irregular name.
    pub fn judged_by(self, rule: impl Into<String>) -> Self {
        Self { rule: RuleName::Irregular(rule.into()), ..self }
    }

    /// Declares that the handler checks the rules of the attributes that a request gives.
    pub fn checking_attributes(self) -> Self {
        Self { checks_attributes: true, ..self }
    }

    /// Declares that the handler checks no rule.
    pub fn open_to_all(self) -> Self {
        Self { rule: RuleName::None, ..self }
    }

    /// The rule that the handler checks, for the documentation and for `nucleon policy check`.
    pub fn rule(&self) -> Option<String> {
        let (policy, last_word) = (self.policy?, self.path.rsplit('/').next()?);
        match &self.rule {
            RuleName::Regular if policy.defines(last_word) => Some(last_word.into()),
            RuleName::Regular => Some(policy.rule(self.method.action())),
            RuleName::Irregular(name) => Some(name.clone()),
            RuleName::None => None,
        }
    }

    pub fn needing(self, prerequisites: &'static [Prerequisite]) -> Self {
        Self { prerequisites, ..self }
    }

    /// The route's handler, unless the site lacks a prerequisite or no policy governs the route.
    pub fn admit(&self, call: &Call) -> Result<Handler> {
        self.prerequisites.iter().try_for_each(|it| it.check(self.method, call))?;
        self.policy.map(|_| self.handler.clone()).ok_or_else(|| Error::forbidden("default"))
    }

    /// The status of a dry run, which always has a body.
    pub fn dry_run_status(&self) -> u16 {
        if self.status == 204 { 200 } else { self.status }
    }

    /// The paths at which the operation is served. Neutron treats hyphens and underscores alike,
    /// and clients differ in which they send.
    pub fn path_variants(&self) -> BTreeSet<String> {
        [self.path.replace('_', "-"), self.path.replace('-', "_"), self.path.clone()].into()
    }

    pub fn prepared_by(self, preparation: Option<Preparation>) -> Self {
        Self { preparation, ..self }
    }

    pub fn query(self, query: Vec<Member>) -> Self {
        Self { query, ..self }
    }

    pub fn takes(self, request: Shape) -> Self {
        Self { request: Some(request), ..self }
    }

    pub fn gives(self, status: u16, reply: impl Into<Option<Shape>>) -> Self {
        Self { status, reply: reply.into(), ..self }
    }
}

pub fn governed_by(policy: &'static Policy, operations: Vec<Operation>) -> Vec<Operation> {
    operations.into_iter().map(|operation| operation.governed_by(policy)).collect()
}

pub fn needing(
    prerequisites: &'static [Prerequisite],
    operations: Vec<Operation>,
) -> Vec<Operation> {
    operations.into_iter().map(|operation| operation.needing(prerequisites)).collect()
}
