//! Gives rows of boxes their heights, and routes the links between them so that none crosses a box.
//!
//! A link leaves the bottom of its upper box, and enters the top of its lower box. It runs sideways
//! on a *track* in the gap above a row. If it must pass other rows, it does so on a *lane* in the left
//! margin. All links from one box share their tracks and their lane, and others keep off those.

use std::collections::BTreeMap;

use serde::Serialize;

use super::layout::{Row, Size, right_edge};
use crate::model::Key;

/// The distance between two tracks, two lanes, or two links that enter one box.
const SPACING: u32 = 8;
/// The distance between a row and the nearest track.
const CLEARANCE: u32 = 14;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Frame {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

pub struct Drawing {
    pub size: Size,
    pub frames: BTreeMap<Key, Frame>,
    /// The corners of each link's line, in the order of the links.
    pub lines: Vec<Vec<[u32; 2]>>,
}

/// Where a link meets a box.
#[derive(Clone, Copy)]
struct End {
    x: u32,
    /// The gap that the link takes there, by the number of the row below the gap.
    gap: usize,
}

/// The stretch that each upper box needs of one gap or of the margin, from first to last.
type Stretches = BTreeMap<Key, (u32, u32)>;

/// Each link is from an upper box to a lower box. Those names say where the link is attached, and
/// hold even if the lower box is in an earlier row.
pub fn draw(rows: &[Row], links: &[(Key, Key)]) -> Drawing {
    let ends = ends(rows, links);
    let (mut margin, mut gaps) = (Stretches::new(), vec![Stretches::new(); rows.len() + 1]);
    for (&(upper, _), [from, to]) in links.iter().zip(&ends) {
        for end in [from, to] {
            extend(&mut gaps[end.gap], upper, end.x);
            if from.gap != to.gap {
                extend(&mut gaps[end.gap], upper, 0);
                extend(&mut margin, upper, end.gap as u32);
            }
        }
    }
    let (lanes, lane_count) = keep_apart(&margin);
    let left = if lane_count == 0 { 0 } else { lane_count * SPACING + SPACING };

    let (mut frames, mut tracks, mut y) = (BTreeMap::new(), Vec::new(), 0);
    for (number, gap) in gaps.iter().enumerate() {
        let (mut own, count) = keep_apart(gap);
        own.values_mut().for_each(|track| *track = y + CLEARANCE + *track * SPACING);
        tracks.push(own);
        if count > 0 || (1..rows.len()).contains(&number) {
            y += 2 * CLEARANCE + count.saturating_sub(1) * SPACING;
        }
        let row = rows.get(number).into_iter().flatten();
        let frame = |&(x, (key, (width, height)))| (key, Frame { x: left + x, y, width, height });
        frames.extend(row.clone().map(frame));
        y += row.map(|(_, (_, (_, height)))| *height).max().unwrap_or(0);
    }

    let line = |(&(upper, lower), [from, to]): (&(Key, Key), &[End; 2])| {
        let [start, finish] = [from, to].map(|end| [left + end.x, tracks[end.gap][&upper]]);
        let lane = lanes.get(&upper).filter(|_| from.gap != to.gap).map(|it| it * SPACING + 2);
        let detour = lane.into_iter().flat_map(|x| [[x, start[1]], [x, finish[1]]]);
        let (bottom, top) = (frames[&upper].y + frames[&upper].height, frames[&lower].y);
        [[start[0], bottom], start]
            .into_iter()
            .chain(detour)
            .chain([finish, [finish[0], top]])
            .collect()
    };
    let lines = links.iter().zip(&ends).map(line).collect();
    Drawing { size: (left + rows.iter().map(right_edge).max().unwrap_or(0), y), frames, lines }
}

/// The upper and the lower end of each link. The links that enter one box do so side by side.
fn ends(rows: &[Row], links: &[(Key, Key)]) -> Vec<[End; 2]> {
    let boxes = rows.iter().enumerate().flat_map(|(number, row)| {
        row.iter().map(move |&(x, (key, (width, _)))| (key, (number, x + width / 2, width)))
    });
    let (boxes, mut entered) = (BTreeMap::from_iter(boxes), BTreeMap::<Key, u32>::new());
    let ends = |(upper, lower): &(Key, Key)| {
        let ((upper_row, from, _), (lower_row, middle, width)) = (boxes[upper], boxes[lower]);
        let count = entered.entry(*lower).and_modify(|count| *count += 1).or_default();
        let to = middle + *count * SPACING % (width / 3).max(1);
        [End { x: from, gap: upper_row + 1 }, End { x: to, gap: lower_row }]
    };
    links.iter().map(ends).collect()
}

fn extend(stretches: &mut Stretches, key: Key, to: u32) {
    let (first, last) = stretches.entry(key).or_insert((to, to));
    (*first, *last) = (to.min(*first), to.max(*last));
}

/// Numbers the stretches so that two with one number never touch. Also returns how many numbers that
/// takes.
fn keep_apart(stretches: &Stretches) -> (BTreeMap<Key, u32>, u32) {
    let mut sorted = Vec::from_iter(stretches);
    sorted.sort_by_key(|(_, stretch)| **stretch);
    let mut taken_up_to = Vec::new();
    let number = |(&key, &(first, last)): (&Key, &(u32, u32))| {
        let free = taken_up_to.iter().position(|&taken| taken < first).unwrap_or(taken_up_to.len());
        taken_up_to.resize(taken_up_to.len().max(free + 1), 0);
        taken_up_to[free] = last;
        (key, free as u32)
    };
    (sorted.into_iter().map(number).collect(), taken_up_to.len() as u32)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::super::layout::{Group, arrange};
    use super::*;
    use crate::kinds::Network;

    #[test]
    fn the_rows_fit_their_width_and_nothing_lies_on_a_box() {
        for seed in 0..200 {
            let mut random = SmallRng::seed_from_u64(seed);
            let mut below = |limit: u32| random.random_range(0..limit);
            let item = |number: u32| {
                let key = Key { kind: Network::KIND, uuid: uuid::Uuid::from_u128(number.into()) };
                (key, (100 + below(200), 50 + below(300)))
            };
            let items = Vec::from_iter((0..40).map(item));
            let (external, rest) = items.split_at(below(4) as usize);
            let (unrouted, rest) = rest.split_at(below(4) as usize);
            let group = |all: &[_]| Group { router: all[0], networks: all[1..].to_vec() };
            let groups = Vec::from_iter(rest.chunks(1 + below(12) as usize).map(group));
            let links = Vec::from_iter(
                (0..30).map(|_| [below(40), below(40)].map(|at| items[at as usize].0).into()),
            );
            let width = 300 + below(1500);

            let rows = arrange(external, &groups, unrouted, width);
            assert!(rows.iter().all(|row| right_edge(row) <= width), "seed {seed}");
            let Drawing { size, frames, lines } = draw(&rows, &links);
            assert_eq!(frames.len(), items.len());
            assert!(
                frames.values().all(|it| it.x + it.width <= size.0 && it.y + it.height <= size.1)
            );
            let precedes = |a: &Frame, b: &Frame| a.x + a.width <= b.x || a.y + a.height <= b.y;
            let are_apart = |a, b| precedes(&a, &b) || precedes(&b, &a);
            assert!(
                frames.values().tuple_combinations().all(|(a, b)| are_apart(*a, *b)),
                "seed {seed}"
            );
            for (a, b) in lines.iter().flat_map(|line| line.iter().tuple_windows()) {
                let (width, height) = (a[0].abs_diff(b[0]), a[1].abs_diff(b[1]));
                let stroke = Frame { x: a[0].min(b[0]), y: a[1].min(b[1]), width, height };
                assert!(width == 0 || height == 0, "seed {seed}");
                assert!(frames.values().all(|frame| are_apart(*frame, stroke)), "seed {seed}");
            }
        }
    }
}
