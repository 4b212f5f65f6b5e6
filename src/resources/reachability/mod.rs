//! Whether a port can reach another port or an address, and if not, why.
//!
//! It follows one packet and its reply through the Model, by the rules that `ovn::render` gives to
//! OVN. A test holds the two together with `ovn-trace`.

mod answer;
mod filter;
mod packet;
mod question;
mod routing;
mod walk;

use super::common::{Handler, Method, Operation, Reply, Result, View};
use crate::policy::{Action, Ownership};
use question::Question;

const SUBJECT: &str = "reachability";

pub fn operations() -> Vec<Operation> {
    let summary = "Say whether a port can reach another port or an address, and what blocks it";
    let handler = Handler::Read(std::sync::Arc::new(ask));
    let operation = Operation::new(Method::Post, "/reachability", summary.into(), handler);
    let operation = operation.takes(Question::shape().under(SUBJECT));
    vec![operation.gives(200, answer::shape().under(SUBJECT)).governed_by(SUBJECT)]
}

fn ask(view: View<'_>) -> Result<Reply> {
    view.require(Action::Read, SUBJECT, Ownership::default())?;
    answer::to(&Question::read(view)?, view)
}
