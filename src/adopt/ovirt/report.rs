//! What an import tells the administrator.

use std::collections::BTreeSet;
use std::fmt::Display;

use uuid::Uuid;

use crate::kinds::{AdoptedSite, Network, Port, Router, SecurityGroup, SecurityGroupRule, Subnet};
use crate::model::{Key, Model, Record};
use crate::ovn::Table;

#[derive(Default)]
pub struct Report {
    oddities: BTreeSet<(Key, String)>,
    left: BTreeSet<String>,
    /// Ports whose addresses northd had chosen.
    pub dynamic: usize,
}

impl Report {
    pub fn odd<R: Record>(&mut self, record: &R, oddity: impl Display) {
        self.note(Key::of(record.id()), oddity);
    }

    pub fn note(&mut self, key: Key, oddity: impl Display) {
        self.oddities.insert((key, oddity.to_string()));
    }

    pub fn leave(&mut self, table: Table, row: Uuid, reason: impl Display) {
        self.left.insert(format!("{} {row}: {reason}", table.name()));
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
                self.dynamic
            ),
        ];
        let oddities = self
            .oddities
            .into_iter()
            .map(|(key, oddity)| format!("{}: {oddity}", subject(key, model)));
        for (title, items) in [
            ("Oddities", Vec::from_iter(oddities)),
            ("Rows that stay as they are, unlisted", Vec::from_iter(self.left)),
        ] {
            lines.extend((!items.is_empty()).then(|| format!("{title}:")));
            lines.extend(items.iter().map(|item| format!("  {item}")));
        }
        lines.join("\n")
    }
}

/// Names are users' text, so here and in each oddity they are quoted.
fn subject(key: Key, model: &Model) -> String {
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
