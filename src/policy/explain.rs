//! Says why a rule allows or denies a caller, for `nucleon policy check`.

use std::collections::BTreeSet;

use super::{Caller, Target};

impl Caller {
    /// A line for the rule `name`, and indented lines for the rules that it refers to. Each line
    /// has the rule's verdict, its text and its origin.
    pub fn explain(&self, name: &str, target: &dyn Target) -> Vec<String> {
        if let Some((verdict, reason)) = self.overriding_verdict() {
            return vec![format!("{verdict:5}  {name}: {reason}")];
        }
        let (mut lines, mut explained) = (Vec::new(), BTreeSet::new());
        let mut pending = vec![(name, 0)];
        while let Some((name, depth)) = pending.pop() {
            if !explained.insert(name) {
                continue;
            }
            let description = match self.rules().resolve(name) {
                None => "not defined".into(),
                Some(rule) => {
                    let references = Vec::from_iter(rule.references().map(|it| (it, depth + 1)));
                    pending.extend(references.into_iter().rev());
                    let note = if self.rules().defines(name) { "" } else { "not defined, so " };
                    format!("{note}{:?} ({})", rule.text, rule.origin())
                }
            };
            let (verdict, indent) = (self.allows(name, target), "  ".repeat(depth));
            lines.push(format!("{verdict:5}  {indent}{name}: {description}"));
        }
        lines
    }
}
