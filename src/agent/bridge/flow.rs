//! A flow as an extension writes it, and the key that identifies the flow on a bridge.

use std::collections::BTreeMap;

use super::ofctl::{self, FlowKey};
use crate::agent::Result;

/// An OpenFlow flow.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flow {
    pub(super) table: u8,
    priority: u16,
    matches: String,
    actions: String,
}

impl Flow {
    /// Creates a flow. `matches` and `actions` are in the syntax of ovs-fields(7) and
    /// ovs-actions(7).
    pub fn new(
        table: u8,
        priority: u16,
        matches: impl Into<String>,
        actions: impl Into<String>,
    ) -> Self {
        Self { table, priority, matches: matches.into(), actions: actions.into() }
    }

    /// Refuses a flow whose text holds more than a match and actions, or would add or expire flows.
    fn check(&self) -> Result {
        const RESERVED: &[&str] = &[
            "cookie",
            "table",
            "priority",
            "action",
            "actions",
            "idle_timeout",
            "hard_timeout",
            "importance",
        ];
        let mut words = self.matches.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_one_line = [&self.matches, &self.actions]
            .iter()
            .all(|text| !text.contains(|c: char| c.is_control() || c == '#'));
        if !is_one_line
            || words.any(|word| RESERVED.contains(&word))
            || ["learn", "fin_timeout"].iter().any(|it| self.actions.to_lowercase().contains(it))
        {
            return Err(format!(
                "{self:?} is more than a match and actions, or would add or expire flows"
            )
            .into());
        }
        Ok(())
    }

    pub(super) fn line(&self) -> String {
        format!("{},actions={}\n", self.key_text(), self.actions)
    }

    pub(super) fn key_text(&self) -> String {
        format!("table={},priority={},{}", self.table, self.priority, self.matches)
    }
}

/// Keys each flow by its table, priority and match. One match can have several spellings, so Open
/// vSwitch is asked for the canonical spelling of each flow that is not in `known`.
pub(super) async fn index_by_key(
    flows: &[Flow],
    known: &BTreeMap<FlowKey, Flow>,
) -> Result<BTreeMap<FlowKey, Flow>> {
    let mut keys = BTreeMap::from_iter(known.iter().map(|(key, flow)| (flow, key.clone())));
    let new = Vec::from_iter(flows.iter().filter(|flow| !keys.contains_key(flow)));
    new.iter().copied().try_for_each(Flow::check)?;
    if !new.is_empty() {
        let found = ofctl::keys(&String::from_iter(new.iter().map(|flow| flow.line()))).await?;
        if found.len() != new.len() {
            return Err("the answer of ovs-ofctl parse-flows cannot be read".into());
        }
        keys.extend(new.into_iter().zip(found));
    }
    Ok(flows.iter().map(|flow| (keys[flow].clone(), flow.clone())).collect())
}
