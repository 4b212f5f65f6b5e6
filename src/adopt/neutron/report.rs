//! What an import or an export has found, as text or as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use itertools::Itertools;
use serde::Serialize;

use crate::kinds::NeutronCloud;
use crate::model::{Kind, Model};

#[derive(Default, Serialize)]
pub struct Report {
    /// Neutron's major version.
    pub release: u8,
    /// The number of resources that are carried, by kind.
    pub carried: BTreeMap<&'static str, usize>,
    pub obstacles: Vec<Obstacle>,
    /// What is unusual, and does not stop the move.
    pub oddities: BTreeSet<String>,
    /// The changes to OVN, with those that could affect traffic first.
    pub changes: BTreeSet<RowChange>,
    /// The number of rows in OVN that gain or lose nucleon's mark.
    pub marked_rows: usize,
    /// The number of rows that an export writes or deletes, by Neutron's table.
    pub written: BTreeMap<String, usize>,
    /// Whether an earlier run had already finished, so that this one has nothing to do.
    pub was_done: bool,
}

/// Something that stops the move, unless the operator accepts it.
#[derive(Serialize)]
pub struct Obstacle {
    /// The name that `--accept` takes. Without one, the obstacle must be removed.
    pub name: Option<String>,
    pub problem: String,
    pub is_accepted: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct RowChange {
    pub effect: Effect,
    /// The resource that the row belongs to.
    pub owner: String,
    pub table: &'static str,
    pub change: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    MayAffectTraffic,
    None,
}

impl Report {
    /// Adds an obstacle that cannot be accepted.
    pub fn stop(&mut self, problem: impl Display) {
        self.obstacles.push(Obstacle {
            name: None,
            problem: problem.to_string(),
            is_accepted: false,
        });
    }

    /// Adds an obstacle that the operator may accept by `name`.
    pub fn ask(&mut self, name: &str, problem: impl Display) {
        let (name, problem) = (Some(name.into()), problem.to_string());
        self.obstacles.push(Obstacle { name, problem, is_accepted: false });
    }

    pub fn note(&mut self, oddity: impl Display) {
        self.oddities.insert(oddity.to_string());
    }

    /// Accepts the obstacles that have one of these names, in any letter case and with `-` or `_`.
    pub fn accept(&mut self, names: &[String]) {
        let plain = |name: &str| name.trim().to_lowercase().replace('-', "_");
        for name in names {
            let named = self
                .obstacles
                .iter_mut()
                .filter(|it| it.name.as_deref().map(plain) == Some(plain(name)));
            if named.map(|obstacle| obstacle.is_accepted = true).count() == 0 {
                self.note(format!("--accept {name:?} names nothing that was found"));
            }
        }
    }

    pub fn count(&mut self, model: &Model) {
        let kinds = Kind::all().filter(|&kind| kind != NeutronCloud::KIND && model.total(kind) > 0);
        self.carried = kinds.map(|kind| (kind.plural(), model.total(kind))).collect();
    }

    pub fn has_obstacle(&self, name: &str) -> bool {
        self.obstacles.iter().any(|obstacle| obstacle.name.as_deref() == Some(name))
    }

    pub fn is_stopped(&self) -> bool {
        self.obstacles.iter().any(|obstacle| !obstacle.is_accepted)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut section = |title: &str, items: Vec<String>| match items.is_empty() {
            true => Ok(()),
            false => writeln!(f, "{title}:\n  {}\n", items.join("\n  ")),
        };
        let counts = |counts: &mut dyn Iterator<Item = (&str, &usize)>| {
            Vec::from_iter(counts.map(|(name, count)| format!("{count:7} {name}")))
        };
        let changes = |effect| {
            self.changes.iter().filter(move |it| it.effect == effect).map(ToString::to_string)
        };
        let obstacles = |is_accepted| {
            self.obstacles
                .iter()
                .filter(move |it| it.is_accepted == is_accepted)
                .map(ToString::to_string)
                .collect_vec()
        };
        let marks =
            (self.marked_rows > 0).then(|| format!("nucleon's mark, on {} rows", self.marked_rows));

        section(
            &format!("Resources of this Neutron {} cloud", self.release),
            counts(&mut self.carried.iter().map(|(name, count)| (*name, count))),
        )?;
        section(
            "Rows written to Neutron's tables",
            counts(&mut self.written.iter().map(|(name, count)| (name.as_str(), count))),
        )?;
        section(
            "Changes to OVN that could affect traffic",
            changes(Effect::MayAffectTraffic).collect(),
        )?;
        section(
            "Changes to OVN that no packet notices",
            marks.into_iter().chain(changes(Effect::None)).collect(),
        )?;
        section("Oddities", self.oddities.iter().cloned().collect())?;
        section("Accepted", obstacles(true))?;
        section("In the way", obstacles(false))
    }
}

impl Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)?;
        match &self.name {
            Some(name) if !self.is_accepted => write!(f, " (to go on regardless: --accept {name})"),
            _ => Ok(()),
        }
    }
}

impl Display for RowChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  {}  {}", self.owner, self.table, self.change)
    }
}
