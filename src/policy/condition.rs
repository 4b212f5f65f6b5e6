//! What is left of a rule once its caller is known.

use std::sync::Arc;

use super::Target;
use super::check::{FieldCheck, Template};

/// A rule for one caller. It asks only about the target, and for an administrator it is usually
/// just true.
pub struct Condition(pub(super) Term);

pub(super) enum Term {
    Always(bool),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    /// The target belongs to this project.
    OwnedBy(String),
    /// The template's text is this text.
    Equals(Arc<Template>, String),
    /// The template's text, in lower case, is one of these roles.
    NamesRole(Arc<Template>, Vec<String>),
    Field(Arc<FieldCheck>),
}

impl Condition {
    pub fn always(verdict: bool) -> Self {
        Self(Term::Always(verdict))
    }

    /// The verdict, if it is the same for every target.
    #[inline]
    pub fn verdict(&self) -> Option<bool> {
        match self.0 {
            Term::Always(verdict) => Some(verdict),
            _ => None,
        }
    }

    pub fn holds(&self, target: &dyn Target) -> bool {
        self.0.holds(target)
    }
}

impl Term {
    pub fn negated(self) -> Self {
        match self {
            Self::Always(verdict) => Self::Always(!verdict),
            term => Self::Not(term.into()),
        }
    }

    pub fn all(terms: impl Iterator<Item = Self>) -> Self {
        Self::join(terms, false, Self::All)
    }

    pub fn any(terms: impl Iterator<Item = Self>) -> Self {
        Self::join(terms, true, Self::Any)
    }

    /// Joins terms with an operator for which one term with the verdict `decisive` settles the
    /// whole.
    fn join(
        terms: impl Iterator<Item = Self>,
        decisive: bool,
        operator: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut open = Vec::new();
        for term in terms {
            match term {
                Self::Always(verdict) if verdict == decisive => return term,
                Self::Always(_) => {}
                // A test of the owner needs no look-up of a parent, and settles most lists.
                Self::OwnedBy(_) => open.insert(0, term),
                _ => open.push(term),
            }
        }
        match open.len() {
            0 => Self::Always(!decisive),
            1 => open.remove(0),
            _ => operator(open),
        }
    }

    fn holds(&self, target: &dyn Target) -> bool {
        match self {
            Self::Always(verdict) => *verdict,
            Self::Not(term) => !term.holds(target),
            Self::All(terms) => terms.iter().all(|term| term.holds(target)),
            Self::Any(terms) => terms.iter().any(|term| term.holds(target)),
            Self::OwnedBy(project) => target.project() == Some(project),
            Self::Equals(template, text) => template.render(target).is_some_and(|it| it == **text),
            Self::NamesRole(template, roles) => {
                template.render(target).is_some_and(|name| roles.contains(&name.to_lowercase()))
            }
            Self::Field(field) => field.holds(target),
        }
    }
}
