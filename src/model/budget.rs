//! Counts the work that a write does on the Model, and ends a write that does too much.
//!
//! Work is counted in steps, and reading one record is one step. The count does not depend on the
//! machine or its load, so a request that fits its budget once always does, in the same cloud. The
//! Model does the counting, so no kind has to, and none can forget to.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The steps for changing a record, which must then be serialised and stored.
pub(super) const CHANGE: usize = 50;
/// The further steps for each entry that a changed record has in the indexes, before or after.
pub(super) const INDEX_ENTRY: usize = 2;

thread_local! {
    /// The steps that this thread's write may still take. Outside a write, there is no limit.
    static REMAINING: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The error of work that was ended because it had taken all its steps.
pub struct BudgetSpent;

/// Runs `work` with a budget of `steps`. After an error, a fork that `work` has changed is half
/// written, and must be dropped.
pub fn within_budget<T>(steps: usize, work: impl FnOnce() -> T) -> Result<T, BudgetSpent> {
    let outer = REMAINING.replace(Some(steps));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    REMAINING.set(outer);
    outcome.map_err(|cause| *cause.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Takes `steps` from the budget. If too few remain, this unwinds to [`within_budget`], because
/// the Model's queries cannot return an error.
pub(super) fn spend(steps: usize) {
    if let Some(remaining) = REMAINING.get() {
        match remaining.checked_sub(steps) {
            Some(remaining) => REMAINING.set(Some(remaining)),
            None => resume_unwind(Box::new(BudgetSpent)),
        }
    }
}
