//! A flow as an extension writes it, and the slot that it takes on a bridge.

use std::collections::BTreeMap;

use super::ofctl::{self, Slot};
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
    /// `matches` and `actions` are in the syntax of ovs-fields(7) and ovs-actions(7).
    pub fn new(
        table: u8,
        priority: u16,
        matches: impl Into<String>,
        actions: impl Into<String>,
    ) -> Self {
        Self { table, priority, matches: matches.into(), actions: actions.into() }
    }

    /// Refuses text that would say more than a match and actions, or make flows come and go.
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
        format!("{},actions={}\n", self.place(), self.actions)
    }

    pub(super) fn place(&self) -> String {
        format!("table={},priority={},{}", self.table, self.priority, self.matches)
    }
}

/// Two spellings can be one match, so Open vSwitch is asked for its own, unless that is `known`.
pub(super) async fn locate(
    flows: &[Flow],
    known: &BTreeMap<Slot, Flow>,
) -> Result<BTreeMap<Slot, Flow>> {
    let mut slots = BTreeMap::from_iter(known.iter().map(|(slot, flow)| (flow, slot.clone())));
    let new = Vec::from_iter(flows.iter().filter(|flow| !slots.contains_key(flow)));
    new.iter().copied().try_for_each(Flow::check)?;
    if !new.is_empty() {
        let found = ofctl::slots(&String::from_iter(new.iter().map(|flow| flow.line()))).await?;
        if found.len() != new.len() {
            return Err("the answer of ovs-ofctl parse-flows cannot be read".into());
        }
        slots.extend(new.into_iter().zip(found));
    }
    Ok(flows.iter().map(|flow| (slots[flow].clone(), flow.clone())).collect())
}
