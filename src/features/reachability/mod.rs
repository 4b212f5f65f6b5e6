//! Whether a port or an outside address can reach a port or an address, and if not, why.
//!
//! The check follows one packet and its reply through the Model, by the same rules that the kinds
//! render into OVN. A test compares the results with `ovn-trace`.

mod advice;
mod answer;
mod filter;
mod firewall;
mod guest;
mod outside;
mod packet;
mod question;
mod routing;
mod walk;

use crate::policy::{DefaultRule, OfProject, Policy, rules};
use crate::rest::{Handler, Method, Operation, Reply, Result, View};
use question::Question;

const ENVELOPE: &str = "reachability";

const POLICY: &Policy = &Policy::new("reachability", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_reachability": ["rule:get_port"];
};

pub fn operations() -> Vec<Operation> {
    let summary =
        "Say whether a port or the outside can reach a port or an address, and what blocks it";
    let handler = Handler::Read(std::sync::Arc::new(ask));
    let operation = Operation::new(Method::Post, "/reachability", summary.into(), handler);
    let operation =
        operation.takes(Question::shape().under(ENVELOPE)).judged_by("get_reachability");
    vec![operation.gives(200, answer::shape().under(ENVELOPE)).governed_by(POLICY)]
}

fn ask(view: View<'_>) -> Result<Reply> {
    view.require("get_reachability", &OfProject(&view.call.caller.project))?;
    answer::to(&Question::read(view)?, view)
}
