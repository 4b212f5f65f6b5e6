//! The report that an import gives the administrator.

use std::collections::BTreeSet;
use std::fmt::Display;

use uuid::Uuid;

use crate::kinds::{AdoptedSite, Network, Port, Router, SecurityGroup, SecurityGroupRule, Subnet};
use crate::model::{Key, Model, Record};
use crate::ovn::Table;

#[derive(Default)]
pub struct Report {
    /// What is unusual about each imported resource. The report lists these as "Oddities".
    warnings: BTreeSet<(Key, String)>,
    /// The rows that are not imported, each with the reason.
    skipped: BTreeSet<String>,
    /// The number of ports whose addresses northd had chosen.
    pub dynamic_ports: usize,
}

impl Report {
    pub fn warn<R: Record>(&mut self, record: &R, warning: impl Display) {
        self.warn_by_key(Key::of(record.id()), warning);
    }

    pub fn warn_by_key(&mut self, key: Key, warning: impl Display) {
        self.warnings.insert((key, warning.to_string()));
    }

    pub fn skip(&mut self, table: Table, row: Uuid, reason: impl Display) {
        self.skipped.insert(format!("{} {row}: {reason}", table.name()));
    }

    pub fn write(self, model: &Model) -> String {
        let kinds = [
            Network::KIND,
            Subnet::KIND,
            Port::KIND,
            Router::KIND,
            SecurityGroup::KIND,
            SecurityGroupRule::KIND,
        ];
        let counts = kinds.map(|kind| {
            format!(
                "{} {}",
                model.keys().filter(|key| key.kind == kind).count(),
                kind.plural().replace('_', " ")
            )
        });
        let mut lines = vec![
            format!("Found {}.", counts.join(", ")),
            format!(
                "The dynamic addresses of {} ports become static, and stay the same.",
                self.dynamic_ports
            ),
        ];
        let warnings = self
            .warnings
            .into_iter()
            .map(|(key, oddity)| format!("{}: {oddity}", subject(key, model)));
        for (title, items) in [
            ("Oddities", Vec::from_iter(warnings)),
            ("Rows that stay as they are, unlisted", Vec::from_iter(self.skipped)),
        ] {
            lines.extend((!items.is_empty()).then(|| format!("{title}:")));
            lines.extend(items.iter().map(|item| format!("  {item}")));
        }
        lines.join("\n")
    }
}

/// Names a resource for the report. Names are users' text, so here and in each warning they are
/// quoted.
pub(super) fn subject(key: Key, model: &Model) -> String {
    let name = match key.kind {
        Network::KIND => model.get::<Network>(key.id()).map(|it| &it.name),
        Subnet::KIND => model.get::<Subnet>(key.id()).map(|it| &it.name),
        Port::KIND => model.get::<Port>(key.id()).map(|it| &it.name),
        Router::KIND => model.get::<Router>(key.id()).map(|it| &it.name),
        SecurityGroup::KIND => model.get::<SecurityGroup>(key.id()).map(|it| &it.name),
        AdoptedSite::KIND => return "the drop group".into(),
        _ => None,
    };
    let name = name.map(|name| format!(" {name:?}")).unwrap_or_default();
    format!("{} {}{name}", key.kind.name().replace('_', " "), key.uuid)
}
