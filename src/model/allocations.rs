//! Which addresses and segment ids are taken.
//!
//! Neighbouring numbers merge into one run, so the first free number is one look-up away
//! however full or large the pool is.

use std::ops::RangeInclusive;

use rpds::RedBlackTreeMapSync;

use super::reads::Part;
use super::{Kind, budget};
use crate::types::Scalar;

/// A space of numbers, each of which is allocated at most once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pool(Kind, Scalar<'static>);

impl Pool {
    /// A kind may have any number of pools, which it tells apart by `name`.
    pub fn new<'a>(kind: Kind, name: impl Into<Scalar<'a>>) -> Self {
        Self(kind, name.into().into_owned())
    }
}

#[derive(Clone, Default)]
pub struct Allocations {
    /// Maps the first number of each run of taken numbers to the run's last number.
    runs: RedBlackTreeMapSync<(Pool, u128), u128>,
    /// How many times a number is taken beyond the first. No request takes a number twice, but data
    /// from elsewhere can.
    extra: RedBlackTreeMapSync<(Pool, u128), u32>,
}

impl Allocations {
    pub fn is_taken(&self, pool: &Pool, number: u128) -> bool {
        self.run_of(pool, number).is_some()
    }

    pub fn first_free(&self, pool: &Pool, within: RangeInclusive<u128>) -> Option<u128> {
        let free = match self.run_of(pool, *within.start()) {
            Some((_, last)) => last.checked_add(1)?,
            None => *within.start(),
        };
        within.contains(&free).then_some(free)
    }

    /// How many numbers in the range are taken.
    pub fn count(&self, pool: &Pool, within: RangeInclusive<u128>) -> u128 {
        self.taken(pool, within).map(|run| run.end() - run.start() + 1).sum()
    }

    /// The runs of taken numbers in the range, lowest first.
    pub fn taken(
        &self,
        pool: &Pool,
        within: RangeInclusive<u128>,
    ) -> impl Iterator<Item = RangeInclusive<u128>> + use<'_> {
        let (start, end) = within.into_inner();
        let from = self.run_of(pool, start).map_or(start, |(first, _)| first);
        let runs = self.runs.range((pool.clone(), from)..=(pool.clone(), end));
        runs.map(move |(&(_, first), &last)| first.max(start)..=last.min(end))
    }

    pub fn take(&mut self, pool: Pool, number: u128) {
        if self.is_taken(&pool, number) {
            let key = (pool, number);
            let count = self.extra.get(&key).map_or(1, |count| count + 1);
            return self.extra.insert_mut(key, count);
        }
        let below = number.checked_sub(1).and_then(|below| self.run_of(&pool, below));
        let above = number.checked_add(1).and_then(|above| self.run_of(&pool, above));
        if let Some((first, _)) = above {
            self.runs.remove_mut(&(pool.clone(), first));
        }
        let first = below.map_or(number, |(first, _)| first);
        self.runs.insert_mut((pool, first), above.map_or(number, |(_, last)| last));
    }

    pub(super) fn release(&mut self, pool: Pool, number: u128) {
        let key = (pool.clone(), number);
        match (self.extra.get(&key), self.run_of(&pool, number)) {
            (Some(1), _) => drop(self.extra.remove_mut(&key)),
            (Some(count), _) => self.extra.insert_mut(key, count - 1),
            (None, None) => {}
            (None, Some((first, last))) => {
                self.runs.remove_mut(&key);
                if first < number {
                    self.runs.insert_mut((pool.clone(), first), number - 1);
                }
                if number < last {
                    self.runs.insert_mut((pool, number + 1), last);
                }
            }
        }
    }

    fn run_of(&self, pool: &Pool, number: u128) -> Option<(u128, u128)> {
        budget::spend(1);
        Part::Pool(pool).note_read();
        let mut before = self.runs.range((pool.clone(), 0)..=(pool.clone(), number));
        let (&(_, first), &last) = before.next_back()?;
        (number <= last).then_some((first, last))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn pool(name: &str) -> Pool {
        Pool::new(Kind::at(0), name)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn runs_agree_with_counting_each_number(
            base in prop::sample::select(vec![0, u128::MAX - 7]),
            steps in prop::collection::vec((any::<bool>(), 0..8_usize), 0..60),
        ) {
            let (mut allocations, mut counts) = (Allocations::default(), [0_u32; 8]);
            allocations.take(pool("other"), base + 3);
            for (is_take, at) in steps {
                if is_take {
                    allocations.take(pool("own"), base + at as u128);
                    counts[at] += 1;
                } else {
                    allocations.release(pool("own"), base + at as u128);
                    counts[at] = counts[at].saturating_sub(1);
                }
                for from in 0..8 {
                    let free = (from..8).find(|&at| counts[at] == 0).map(|at| base + at as u128);
                    let within = base + from as u128..=base + 7;
                    let taken = counts[from..].iter().filter(|count| **count > 0).count();
                    prop_assert_eq!(allocations.count(&pool("own"), within.clone()), taken as u128);
                    prop_assert_eq!(allocations.first_free(&pool("own"), within), free);
                }
            }
        }
    }
}
