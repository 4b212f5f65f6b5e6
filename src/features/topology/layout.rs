//! Places boxes in rows that fit a width. External networks come first. Below them, each router
//! stands over its networks.

use crate::model::Key;

/// The space between two boxes of a row.
const GAP: u32 = 20;

/// A width and a height.
pub type Size = (u32, u32);

/// A box that is yet to be placed.
pub type Item = (Key, Size);

/// A router, and the networks that are drawn under it.
pub struct Group {
    pub router: Item,
    pub networks: Vec<Item>,
}

/// The boxes that share a top edge, each with its distance from the left.
pub type Row = Vec<(u32, Item)>;

/// Returns the rows from top to bottom, centred on each other. A row is wider than `width` only if
/// one of its boxes is.
pub fn arrange(external: &[Item], groups: &[Group], unrouted: &[Item], width: u32) -> Vec<Row> {
    let alone = |items: &[Item]| -> Vec<Vec<Row>> {
        wrap(items, width, |(_, (own, _))| *own).into_iter().map(|it| vec![row(it)]).collect()
    };
    // The rows of a band keep their places relative to each other.
    let mut bands = alone(external);
    for groups in wrap(groups, width, Group::width) {
        match groups {
            [wide] if wide.width() > width => {
                bands.extend(alone(&[wide.router]).into_iter().chain(alone(&wide.networks)));
            }
            _ => bands.push(side_by_side(groups)),
        }
    }
    bands.extend(alone(unrouted));

    let width_of = |band: &[Row]| band.iter().map(right_edge).max().unwrap_or(0);
    let widest = bands.iter().map(|band| width_of(band)).max().unwrap_or(0);
    let centre = |band: Vec<Row>| {
        let margin = (widest - width_of(&band)) / 2;
        band.into_iter().map(move |row| shifted(row, margin))
    };
    bands.into_iter().flat_map(centre).filter(|row| !row.is_empty()).collect()
}

pub fn right_edge(row: &Row) -> u32 {
    row.last().map_or(0, |(x, (_, (width, _)))| x + width)
}

impl Group {
    fn width(&self) -> u32 {
        let (_, (own, _)) = self.router;
        own.max(right_edge(&row(&self.networks)))
    }
}

/// A row of routers, and the row of their networks.
fn side_by_side(groups: &[Group]) -> Vec<Row> {
    let (mut routers, mut networks, mut left) = (Row::new(), Row::new(), 0);
    for group in groups {
        let centred = |items| {
            let row = row(items);
            let margin = (group.width() - right_edge(&row)) / 2;
            shifted(row, left + margin)
        };
        routers.extend(centred(std::slice::from_ref(&group.router)));
        networks.extend(centred(&group.networks));
        left += group.width() + GAP;
    }
    vec![routers, networks]
}

/// Splits items into runs that each fit `width`, as words are split into lines.
fn wrap<T>(items: &[T], width: u32, width_of: impl Fn(&T) -> u32) -> Vec<&[T]> {
    let (mut runs, mut start, mut used) = (Vec::new(), 0, 0);
    for (index, item) in items.iter().enumerate() {
        if index > start && used + width_of(item) > width {
            runs.push(&items[start..index]);
            (start, used) = (index, 0);
        }
        used += width_of(item) + GAP;
    }
    runs.extend(Some(&items[start..]).filter(|rest| !rest.is_empty()));
    runs
}

fn row(items: &[Item]) -> Row {
    let place = |left: &mut u32, &(key, (width, height)): &Item| {
        Some((std::mem::replace(left, *left + width + GAP), (key, (width, height))))
    };
    items.iter().scan(0, place).collect()
}

fn shifted(row: Row, distance: u32) -> Row {
    row.into_iter().map(|(x, item)| (x + distance, item)).collect()
}
