//! Counts the work that a write does on the Model, and ends a write that does too much.
//!
//! Work is counted in steps, and reading one record is one step. The count does not depend on the
//! machine or its load, so a request that fits its budget once always does, in the same cloud. The
//! Model does the counting, so no kind has to, and none can forget to.
//!
//! A write can also be given a time limit. That limit never refuses a request: it only finds the
//! writes that are too slow to be decided while others wait.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use serde::Serialize;

/// The steps for changing a record, whatever its size.
pub(super) const CHANGE: usize = 30;
/// The further steps for each entry that a changed record has in the indexes, before or after.
pub(super) const INDEX_ENTRY: usize = 2;
/// The bytes of a changed record, before or after, that cost one further step. Both are stored.
const BYTES_PER_STEP: usize = 12;
/// The clock is read once in this many steps.
const STEPS_PER_CLOCK_READING: usize = 32;

thread_local! {
    /// The steps that this thread's write may still take. Outside a write, there is no limit.
    static REMAINING: Cell<Option<usize>> = const { Cell::new(None) };
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// The error of work that was ended because it had taken all its steps.
pub struct BudgetSpent;

/// The error of work that was ended because it had taken all its time.
pub struct TimeSpent;

/// Runs `work` with a budget of `steps`. After an error, a fork that `work` has changed is half
/// written, and must be dropped.
pub fn within_budget<T>(steps: usize, work: impl FnOnce() -> T) -> Result<T, BudgetSpent> {
    let outer = REMAINING.replace(Some(steps));
    catch(work, || REMAINING.set(outer))
}

/// Ends `work` once it has run for `limit`. Only the steps of a budget look at the clock, so `work`
/// must call [`within_budget`].
pub fn within_time<T>(limit: Duration, work: impl FnOnce() -> T) -> Result<T, TimeSpent> {
    let outer = DEADLINE.replace(Some(Instant::now() + limit));
    catch(work, || DEADLINE.set(outer))
}

/// Runs `work` and then `tidy`, and turns an unwinding with an `E` into an error.
fn catch<T, E: Any>(work: impl FnOnce() -> T, tidy: impl FnOnce()) -> Result<T, E> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    tidy();
    outcome.map_err(|cause| *cause.downcast().unwrap_or_else(|other| resume_unwind(other)))
}

/// Takes `steps` from the budget. If steps or time have run out, this unwinds to the function that
/// set the limit, because the Model's queries cannot return an error.
pub(super) fn spend(steps: usize) {
    let Some(before) = REMAINING.get() else { return };
    let Some(after) = before.checked_sub(steps) else { resume_unwind(Box::new(BudgetSpent)) };
    REMAINING.set(Some(after));
    if before / STEPS_PER_CLOCK_READING != after / STEPS_PER_CLOCK_READING
        && DEADLINE.get().is_some_and(|deadline| deadline < Instant::now())
    {
        resume_unwind(Box::new(TimeSpent));
    }
}

/// Takes the steps for storing a record.
pub(super) fn spend_on_bytes_of(record: &impl Serialize) {
    if REMAINING.get().is_some() {
        spend(serde_json::to_vec(record).map_or(0, |json| json.len() / BYTES_PER_STEP));
    }
}
