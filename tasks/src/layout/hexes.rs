//! Painting the hexes and hexsides of a map, and clearing them.

use std::collections::BTreeSet;

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_grammar::Span;
use enfilade_grammar::tree::{Feature, Member, Shape};

use super::table::extent;
use super::{Editor, Outcome, listed, titled};
use crate::revision::{just_after, refusal};

/// A side is the same from either of its hexes.
fn side([a, b]: [Hex; 2]) -> [Hex; 2] {
    [a.min(b), a.max(b)]
}

fn written_side([a, b]: [Hex; 2]) -> String {
    format!("{a} and {b}")
}

/// Each run of hexes down a column, as a block.
fn blocks(hexes: &BTreeSet<Hex>) -> Vec<String> {
    let hexes = Vec::from_iter(hexes);
    let runs = hexes.chunk_by(|above, below| **below == Hex { row: above.row + 1, ..**above });
    let block = |run: &[&Hex]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    runs.map(block).collect()
}

impl Editor<'_> {
    fn hexes_of(&self, feature: &Feature) -> Vec<Hex> {
        let files = &self.layout.rules.files;
        feature.points.iter().filter_map(|it| Hex::parse(files.slice(it.span)).ok()).collect()
    }

    /// The blocks or the hexsides of a line, each with its text.
    fn pairs_of(&self, feature: &Feature) -> Vec<(Span, [Hex; 2])> {
        let spans = feature.points.as_chunks().0.iter().map(|[a, b]| a.span.to(b.span));
        spans.zip(self.hexes_of(feature).as_chunks().0.iter().copied()).collect()
    }

    /// Adds `items` to the last line that is like them, or else to a new one.
    fn extend(
        &mut self,
        (terrain, title): (&str, &str),
        shape: Shape,
        items: Vec<String>,
    ) -> Outcome {
        if items.is_empty() {
            return Ok(());
        }
        let is_alike = |(member, it): &(&Member, &Feature)| {
            let own_title = member.about.title.as_deref().unwrap_or_default();
            it.terrain.text == terrain
                && it.shape == shape
                && own_title == title.trim()
                && it.known_as.is_none()
        };
        let Some((_, line)) = self.layout.features().into_iter().rfind(is_alike) else {
            let word = if shape == Shape::In { "in" } else { "between" };
            return self
                .add_to_map(vec![listed(&format!("{} {word}", titled(terrain, title)), items)]);
        };
        let end = just_after(extent(line));
        let so_far = self.layout.rules.files.text(end.file)[..end.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let longer = listed(so_far.trim_start(), [String::new()].into_iter().chain(items));
        self.revision.replace(end, &longer[so_far.trim_start().len() + 1..]);
        Ok(())
    }

    /// Puts what is `left` of each item of a line in its place. With none, an item stands as it is.
    fn thin(&mut self, feature: &Feature, left: impl Fn([Hex; 2]) -> Option<Vec<String>>) {
        let items =
            Vec::from_iter(self.pairs_of(feature).into_iter().map(|(at, it)| (at, left(it))));
        let is_gone =
            |(_, left): &(Span, Option<Vec<String>>)| left.as_ref().is_some_and(Vec::is_empty);
        let Some(last) = items.iter().rposition(|item| !is_gone(item)) else {
            return self.revision.remove(extent(feature));
        };
        let spans = Vec::from_iter(items.iter().map(|(at, _)| *at));
        for (at, item) in items.iter().enumerate() {
            match item {
                // Those at the end each take the comma before them.
                _ if is_gone(item) => {
                    self.remove_item(if at > last { &spans[..=at] } else { &spans }, at)
                }
                (span, Some(left)) => self.revision.replace(*span, left.join(", ")),
                _ => {}
            }
        }
    }

    pub(super) fn paint(&mut self, terrain: Option<&str>, title: &str, hexes: &[Hex]) -> Outcome {
        let mut hexes = BTreeSet::from_iter(hexes.iter().copied());
        let lines = self.layout.features().into_iter().filter(|(_, it)| it.shape == Shape::In);
        for (member, line) in lines {
            let is_alike = Some(&*line.terrain.text) == terrain
                && (title.trim().is_empty() || member.about.title.as_deref() == Some(title.trim()));
            if is_alike {
                let laid = self.pairs_of(line).into_iter().flat_map(|(_, [a, b])| a.block(b));
                laid.for_each(|hex| _ = hexes.remove(&hex));
            } else if terrain.is_none() {
                self.thin(line, |[a, b]| {
                    let is_hit = a.block(b).any(|hex| hexes.contains(&hex));
                    is_hit.then(|| blocks(&a.block(b).filter(|it| !hexes.contains(it)).collect()))
                });
            }
        }
        terrain.map_or(Ok(()), |terrain| self.extend((terrain, title), Shape::In, blocks(&hexes)))
    }

    pub(super) fn paint_sides(
        &mut self,
        terrain: Option<&str>,
        title: &str,
        sides: &[[Hex; 2]],
    ) -> Outcome {
        let Some(map) = &self.layout.situation.scene.hexes else { return Ok(()) };
        let mut sides = BTreeSet::from_iter(sides.iter().copied().map(side));
        let Some(terrain) = terrain else {
            return self.clear_sides(map.grid, &sides);
        };
        let laid = map.along.iter().chain(&map.across).filter(|(_, kind)| kind == terrain);
        laid.for_each(|(pair, _)| _ = sides.remove(&side(*pair)));
        self.extend((terrain, title), Shape::Between, sides.into_iter().map(written_side).collect())
    }

    /// A road that is cut becomes several, and a creek that is cut is written side by side.
    fn clear_sides(&mut self, grid: Grid, sides: &BTreeSet<[Hex; 2]>) -> Outcome {
        let is_cleared = |pair: [Hex; 2]| sides.contains(&side(pair));
        for (member, line) in self.layout.features() {
            let heading =
                titled(&line.terrain.text, member.about.title.as_deref().unwrap_or_default());
            let chain = || grid.chain(&self.hexes_of(line)).unwrap_or_default();
            let lines: Vec<String> = match line.shape {
                Shape::Between => {
                    self.thin(line, |pair| is_cleared(pair).then(Vec::new));
                    continue;
                }
                Shape::Through if chain().windows(2).any(|it| is_cleared([it[0], it[1]])) => {
                    let chain = chain();
                    let parts =
                        chain.chunk_by(|&a, &b| !is_cleared([a, b])).filter(|it| it.len() > 1);
                    let road = |part: &[Hex]| {
                        listed(&format!("{heading} through"), part.iter().map(Hex::to_string))
                    };
                    parts.map(road).collect()
                }
                Shape::Beside { on_the_right } => {
                    let all = grid.beside(&chain(), on_the_right).unwrap_or_default();
                    let left = Vec::from_iter(
                        all.iter().copied().filter(|&it| !is_cleared(it)).map(written_side),
                    );
                    if left.len() == all.len() {
                        continue;
                    }
                    Vec::from_iter(
                        (!left.is_empty()).then(|| listed(&format!("{heading} between"), left)),
                    )
                }
                _ => continue,
            };
            match lines.is_empty() {
                true => self.revision.remove(extent(line)),
                false => {
                    self.revision.replace(line.terrain.span.to(extent(line)), lines.join("\n  "))
                }
            }
        }
        Ok(())
    }

    pub(super) fn paint_road(
        &mut self,
        terrain: &str,
        title: &str,
        mut hexes: Vec<Hex>,
    ) -> Outcome {
        hexes.dedup();
        if hexes.len() < 2 {
            return Err(refusal("It must run from one hex to another"));
        }
        let heading = format!("{} through", titled(terrain, title));
        self.add_to_map(vec![listed(&heading, hexes.iter().map(Hex::to_string))])
    }
}
