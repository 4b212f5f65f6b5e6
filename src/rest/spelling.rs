//! Keeps addresses as the client spelt them, such as `2001:DB8::0A` for `2001:db8::a`. Records hold
//! the parsed address, but Terraform compares text, and would plan a change for ever if the reply's
//! text differed from its own. So a record also remembers any non-canonical spelling it was given.

use serde_json::Value;

use super::Cell;
use crate::model::Spellings;

/// The strings that checking a value has rewritten, each with the client's original.
pub fn differences(written: &Value, checked: &Value) -> Spellings {
    match (written, checked) {
        (Value::String(written), Value::String(canonical)) if written != canonical => {
            [(canonical.clone(), written.clone())].into()
        }
        (Value::Array(written), Value::Array(checked)) => {
            written.iter().zip(checked).flat_map(|(a, b)| differences(a, b)).collect()
        }
        (Value::Object(_), Value::Object(checked)) => {
            checked.iter().flat_map(|(name, value)| differences(&written[name], value)).collect()
        }
        _ => Spellings::new(),
    }
}

/// Puts the client's spellings back into a list or an object. Any other cell is unchanged.
pub fn restore<'a>(cell: Cell<'a>, spellings: &Spellings) -> Cell<'a> {
    let Cell::Nested(write) = cell else { return cell };
    let mut json = Vec::new();
    write(&mut json);
    let mut value = serde_json::from_slice(&json).unwrap_or_default();
    respell(&mut value, spellings);
    Cell::nested(value)
}

fn respell(value: &mut Value, spellings: &Spellings) {
    match value {
        Value::String(text) => {
            if let Some(written) = spellings.get(text) {
                text.clone_from(written);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, spellings)),
        Value::Object(members) => members.values_mut().for_each(|it| respell(it, spellings)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
