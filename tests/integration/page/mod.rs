//! The topology page, in a real browser.

mod drawing;
mod logins;
mod site;
mod verdicts;

use serde_json::Value;

use crate::support::*;

/// The selector of a resource in the picture.
fn node(resource: &Value) -> String {
    format!("[data-id='{}']", id(resource))
}
