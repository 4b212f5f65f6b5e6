//! Places boxes so that none overlap and few links cross. Each connected component is laid out in
//! layers by Sugiyama's method, and the components are placed in rows.

use std::collections::{BTreeMap, BTreeSet};

use rust_sugiyama::configure::{Config, RankingType};
use serde::Serialize;

use crate::model::Key;

const GAP: u32 = 44;
const ROW_WIDTH: u32 = 1100;
/// Past this many links, the boxes are just put in rows: the cost of Sugiyama's method grows fast.
const MAX_LINKS: usize = 400;

/// A width and a height.
pub type Size = (u32, u32);

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Frame {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

/// Returns the frame of each box, and the size of the whole drawing. A link's first box is placed
/// above its second.
pub fn arrange(
    boxes: &[(Key, Size)],
    links: &BTreeSet<(Key, Key)>,
) -> (BTreeMap<Key, Frame>, Size) {
    let numbers =
        BTreeMap::from_iter(boxes.iter().zip(0_u32..).map(|((key, _), number)| (*key, number)));
    let vertices =
        Vec::from_iter(boxes.iter().map(|&(key, (w, h))| (numbers[&key], (w.into(), h.into()))));
    let edges = links.iter().filter(|_| links.len() <= MAX_LINKS);
    let edges = Vec::from_iter(edges.map(|(from, to)| (numbers[from], numbers[to])));
    let linked = BTreeSet::from_iter(edges.iter().flat_map(|&(from, to)| [from, to]));
    let (joined, alone): (Vec<_>, Vec<_>) =
        vertices.into_iter().partition(|it| linked.contains(&it.0));
    let config =
        Config { vertex_spacing: GAP.into(), ranking_type: RankingType::Down, ..Config::default() };
    let parts = rust_sugiyama::from_vertices_and_edges(&joined, &edges, &config);
    let number = |(index, centre): (usize, _)| (joined[index].0 as usize, centre);
    let parts =
        parts.into_iter().map(|(centres, ..)| Vec::from_iter(centres.into_iter().map(number)));
    let parts = parts.chain(alone.iter().map(|&(number, _)| vec![(number as usize, (0.0, 0.0))]));

    let (mut frames, mut whole, mut corner) = (BTreeMap::new(), (0, 0), (0, 0));
    for centres in parts {
        let (part, (width, height)) = place_component(&centres, boxes);
        if corner.0 > 0 && corner.0 + width > ROW_WIDTH {
            corner = (0, whole.1 + GAP);
        }
        frames.extend(
            part.into_iter()
                .map(|(key, it)| (key, Frame { x: it.x + corner.0, y: it.y + corner.1, ..it })),
        );
        whole = (whole.0.max(corner.0 + width), whole.1.max(corner.1 + height));
        corner.0 += width + GAP;
    }
    (frames, whole)
}

/// Returns one component's frames, relative to its own top left corner, and the component's size.
fn place_component(
    centres: &[(usize, (f64, f64))],
    boxes: &[(Key, Size)],
) -> (Vec<(Key, Frame)>, Size) {
    let corner = |&(number, (x, y)): &(usize, (f64, f64))| {
        let (key, (width, height)) = boxes[number];
        (y as i64, x as i64 - i64::from(width / 2), key, (width, height))
    };
    let mut corners = Vec::from_iter(centres.iter().map(corner));
    corners.sort();
    let left = corners.iter().map(|it| it.1).min().unwrap_or(0);
    let (mut frames, mut whole) = (Vec::new(), (0, 0));
    // A layer's boxes share a top edge. Sugiyama's method averages four placements, which may crowd
    // the boxes, so they are pushed apart.
    for layer in corners.chunk_by(|a, b| a.0 == b.0) {
        let (y, mut free) = (if frames.is_empty() { 0 } else { whole.1 + GAP }, 0);
        for &(_, x, key, (width, height)) in layer {
            let x = ((x - left) as u32).max(free);
            frames.push((key, Frame { x, y, width, height }));
            free = x + width + GAP;
            whole = (whole.0.max(x + width), whole.1.max(y + height));
        }
    }
    (frames, whole)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::kinds::Network;

    #[test]
    fn every_box_has_a_place_of_its_own() {
        for seed in 0..200 {
            let mut random = SmallRng::seed_from_u64(seed);
            let mut below = |limit: u32| random.random_range(0..limit);
            let key = |number: u32| Key {
                kind: Network::KIND,
                uuid: uuid::Uuid::from_u128(number.into()),
            };
            let count = below(12) * 2;
            let boxes =
                Vec::from_iter((0..count).map(|it| (key(it), (100 + below(900), 50 + below(500)))));
            // Even numbers are routers, and odd ones networks.
            let pairs = BTreeSet::from_iter(
                (0..below(count + 1)).map(|_| (below(count) & !1, below(count) | 1)),
            );
            let links = pairs
                .into_iter()
                .map(|(a, b)| if below(4) == 0 { (key(b), key(a)) } else { (key(a), key(b)) });
            let (frames, (width, height)) = arrange(&boxes, &links.collect());
            assert_eq!(frames.len(), boxes.len());
            assert!(
                frames.values().all(|it| it.x + it.width <= width && it.y + it.height <= height)
            );
            let precedes = |a: &Frame, b: &Frame| a.x + a.width < b.x || a.y + a.height < b.y;
            for (a, b) in frames.values().tuple_combinations() {
                assert!(precedes(a, b) || precedes(b, a), "seed {seed}: {a:?} and {b:?}");
            }
        }
    }
}
