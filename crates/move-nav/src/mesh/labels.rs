//! What can be reached from where, without a search over faces.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use super::ground::Ground;
use super::regions::Regions;
use super::tree::Bounds;

/// Regions in groups, each named by its lowest region.
struct Groups {
    of_region: Vec<u32>,
    /// Valid at the name of a group.
    bounds: Vec<Bounds>,
}

impl Groups {
    fn new(regions: &Regions, joins: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut of_region: Vec<u32> = (0..regions.list.len() as u32).collect();
        for pair in joins {
            let [a, b] = pair.map(|mut region| {
                while of_region[region as usize] != region {
                    of_region[region as usize] = of_region[of_region[region as usize] as usize];
                    region = of_region[region as usize];
                }
                region
            });
            of_region[a.max(b) as usize] = a.min(b);
        }
        let mut bounds = vec![Bounds::EMPTY; of_region.len()];
        for (index, region) in regions.list.iter().enumerate() {
            // Each points to a lower region, which is settled by now.
            of_region[index] = of_region[of_region[index] as usize];
            let group = &mut bounds[of_region[index] as usize];
            *group = group.union(region.bounds);
        }
        Self { of_region, bounds }
    }
}

/// For one passage and one state of the doors.
pub(super) struct Labels {
    on_foot: Groups,
    /// Also joined by links that go both ways.
    linked: Groups,
    /// The links that are left, between `linked` groups, in order.
    one_way: Vec<[u32; 2]>,
}

impl Labels {
    pub(super) fn new(ground: Ground, regions: &Regions) -> Self {
        let is_open = |region: u32| {
            let area = ground.areas[usize::from(regions.list[region as usize].area)];
            ground.passage.is_none_or(|passage| area.is_open_to(passage))
        };
        let joins = regions.joins.iter().copied().filter(|&[a, b]| is_open(a) && is_open(b));
        let on_foot = Groups::new(regions, joins.clone());

        let crossings = ground.geometry.parts.crossings.iter().filter(|crossing| ground.can_cross(crossing));
        let links = between(&on_foot, crossings.map(|link| link.faces.map(|face| regions.of_face[face as usize])));
        let two_way = links.iter().copied().filter(|&[from, to]| links.binary_search(&[to, from]).is_ok());
        let linked = Groups::new(regions, joins.chain(two_way));
        Self { one_way: between(&linked, links.into_iter()), on_foot, linked }
    }

    /// Whether one face is sure to be in reach of another. If not, [`reach`](Self::reach) knows.
    #[inline]
    pub(super) fn are_together(&self, regions: &Regions, faces: [u32; 2], takes_links: bool) -> bool {
        let groups = if takes_links { &self.linked } else { &self.on_foot };
        let [a, b] = faces.map(|face| groups.of_region[regions.of_face[face as usize] as usize]);
        a == b
    }

    /// All that can be reached from an open face. It follows only one-way links, from group to group.
    pub(super) fn reach<'a>(&'a self, regions: &'a Regions, face: u32, takes_links: bool) -> Reach<'a> {
        let groups = if takes_links { &self.linked } else { &self.on_foot };
        let one_way = if takes_links { &self.one_way[..] } else { &[] };
        let start = groups.of_region[regions.of_face[face as usize] as usize];
        let mut reach = Reach { regions, groups, reached: BTreeSet::from([start]), bounds: Bounds::EMPTY };
        let mut waiting = vec![start];
        while let Some(group) = waiting.pop() {
            reach.bounds = reach.bounds.union(groups.bounds[group as usize]);
            let onward = one_way[one_way.partition_point(|link| link[0] < group)..].iter();
            let ends = onward.take_while(|link| link[0] == group).map(|link| link[1]);
            waiting.extend(ends.filter(|&end| reach.reached.insert(end)));
        }
        reach
    }
}

/// The pairs of different groups that these pairs of regions join, in order.
fn between(groups: &Groups, pairs: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
    let named = pairs.map(|pair| pair.map(|region| groups.of_region[region as usize]));
    let mut pairs: Vec<_> = named.filter(|[from, to]| from != to).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

pub(super) struct Reach<'a> {
    regions: &'a Regions,
    groups: &'a Groups,
    reached: BTreeSet<u32>,
    pub(super) bounds: Bounds,
}

impl Reach<'_> {
    pub(super) fn has(&self, face: u32) -> bool {
        self.reached.contains(&self.groups.of_region[self.regions.of_face[face as usize] as usize])
    }
}
