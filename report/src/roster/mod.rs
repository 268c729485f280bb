//! A scenario's forces on paper: the chain of command, arrivals, the map, and labels to cut out.

mod fields;
mod page;
mod text;

use std::collections::BTreeMap;

use enfilade_compiler::Rules;
use enfilade_grammar::join_words;
use enfilade_runtime::battle::{Arrival, Muster, Outline, Piece};
use fields::Kinds;

use crate::battle::Title;
use crate::layout::{amount, figure};
use crate::map::{self, View};

pub struct Roster {
    title: Title,
    settings: Vec<(String, String)>,
    outline: Outline,
    view: View,
    armies: Vec<Army>,
}

struct Army {
    side: Option<usize>,
    title: String,
    total: Total,
    /// Each unit, and then those under it.
    rows: Vec<Row>,
}

struct Row {
    /// Its place in the scene.
    place: usize,
    depth: usize,
    /// The unit that it is listed under.
    parent: Option<usize>,
    /// Its weapon, its quality, and the like.
    details: String,
    /// For each row of casualty boxes, what they count and how many there are.
    boxes: Vec<(String, usize)>,
    /// Of it and all under it, if there are any.
    total: Option<Total>,
    /// The turn that it is due on.
    due: Option<usize>,
    /// Where it stands or comes on.
    position: String,
}

#[derive(Clone, Default)]
struct Total {
    /// Those that have a strength.
    units: usize,
    strength: f64,
    /// The men that the order of battle gives, which the rules may have rounded or recounted.
    men: f64,
    /// The units that have a strength, but add nothing to `men`.
    without_men: usize,
    boxes: BTreeMap<String, usize>,
    /// For each kind of unit, how many there are that have no strength and are not just headings.
    left_out: BTreeMap<String, usize>,
}

impl Total {
    fn add(&mut self, other: &Total) {
        self.units += other.units;
        self.strength += other.strength;
        self.men += other.men;
        self.without_men += other.without_men;
        for (name, count) in &other.boxes {
            let sum = self.boxes.entry(name.clone()).or_default();
            *sum = sum.saturating_add(*count);
        }
        for (kind, count) in &other.left_out {
            *self.left_out.entry(kind.clone()).or_default() += count;
        }
    }
}

impl Roster {
    pub fn of(rules: &Rules, settings: &[(String, String)], mut muster: Muster) -> Self {
        // Both sides read a roster.
        muster.scene.pieces.iter_mut().for_each(|piece| piece.secrets.clear());
        let kinds = Kinds::of(rules);
        let sides = (0..muster.outline.sides.len()).map(Some).chain([None]);
        let armies = sides.map(|side| army(&muster, &kinds, side));
        let armies = armies.filter(|army| !army.rows.is_empty()).collect();
        let Muster { outline, mut scene, .. } = muster;
        map::set_out(&mut scene);
        let view = View { turn: 0, marks: map::Marks::default().extended(&scene), scene };
        Self { title: Title::of(rules), settings: settings.to_vec(), outline, view, armies }
    }

    pub fn html(&self) -> String {
        page::write(self)
    }

    pub fn markdown(&self) -> String {
        text::markdown(self)
    }

    pub fn csv(&self) -> String {
        text::csv(self)
    }

    fn piece(&self, row: &Row) -> &Piece {
        &self.view.scene.pieces[row.place]
    }

    /// The letter that it has on the map.
    fn mark(&self, row: &Row) -> &str {
        self.view.marks.of(row.place).unwrap_or_default()
    }

    fn command_of(&self, row: &Row) -> &str {
        row.parent.map_or("", |parent| &self.view.scene.pieces[parent].name)
    }

    /// Its own, or for a command that of all under it.
    fn strength(&self, row: &Row) -> String {
        let total = row.total.as_ref().filter(|total| total.units > 0).map(|total| total.strength);
        total.or(self.piece(row).strength).map(|it| amount(it, "")).unwrap_or_default()
    }

    fn strength_heading(&self) -> &str {
        if self.outline.strength_unit.is_empty() { "Strength" } else { "Men" }
    }

    /// "4 units, 31 figures, from 930 men": what the strength does not say.
    fn summary(&self, total: &Total) -> String {
        let units = (total.units > 0).then(|| crate::layout::counted(total.units, "unit"));
        let boxes = total.boxes.iter().map(|(name, count)| tally(*count, name));
        let is_recounted = total.men > 0.0 && amount(total.men, "") != amount(total.strength, "");
        let men = is_recounted.then(|| match total.without_men {
            0 => format!("from {}", amount(total.men, "men")),
            others => {
                format!("{} of the units from {}", total.units - others, amount(total.men, "men"))
            }
        });
        let counted = units.into_iter().chain(boxes).chain(men).collect::<Vec<_>>().join(", ");
        if total.units == 0 || total.left_out.is_empty() {
            return counted;
        }
        let left_out = total.left_out.iter().map(|(kind, count)| units_of_kind(*count, kind));
        format!("{counted}; not counting {}", join_words(left_out, "and"))
    }

    /// What stands above the title.
    fn kicker(&self) -> String {
        let set = self.settings.iter().map(|(name, value)| format!("{name} = {value}"));
        let parts = ["Roster".to_owned()].into_iter().chain(self.title.rules.clone()).chain(set);
        parts.collect::<Vec<_>>().join(" · ")
    }

    fn clock(&self) -> Option<String> {
        let turns = &self.outline.turns;
        let (first, last) = (turns.first()?, turns.last()?);
        let count = crate::layout::counted(turns.len(), "turn");
        Some(match first.is_empty() || turns.len() == 1 {
            true => format!("{count}. {first}").trim_end().to_owned(),
            false => format!("{count}. The first: {first}. The last: {last}."),
        })
    }

    /// The turn, and its time if it has one.
    fn when(&self, turn: usize) -> String {
        let time = self.outline.turns.get(turn.wrapping_sub(1)).filter(|time| !time.is_empty());
        time.map_or(format!("Turn {turn}"), |time| format!("Turn {turn}: {time}"))
    }

    /// Each turn on which something comes, with what does. A command comes as its units do.
    fn arrivals(&self) -> BTreeMap<usize, Vec<(&Army, &Row)>> {
        let mut by_turn = BTreeMap::<_, Vec<_>>::new();
        for army in &self.armies {
            for row in army.rows.iter().filter(|row| self.is_a_piece(row)) {
                row.due
                    .into_iter()
                    .for_each(|turn| by_turn.entry(turn).or_default().push((army, row)));
            }
        }
        by_turn
    }

    /// Whether it is something to put on the table, and not just a heading.
    fn is_a_piece(&self, row: &Row) -> bool {
        row.total.is_none() || !row.position.is_empty() || self.piece(row).strength.is_some()
    }
}

fn army(muster: &Muster, kinds: &Kinds, side: Option<usize>) -> Army {
    let pieces = &muster.scene.pieces;
    // A parent is made before its units. Any other would allow a circle.
    let parent =
        |place: usize| pieces[place].parent.filter(|&it| it < place && pieces[it].side == side);
    let mut under = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for place in (0..pieces.len()).filter(|&place| pieces[place].side == side) {
        under.entry(parent(place)).or_default().push(place);
    }
    let arrivals: BTreeMap<_, _> = muster.arrivals.iter().map(|it| (it.piece, it)).collect();
    let (mut rows, mut pending) = (Vec::new(), vec![(None, 0)]);
    while let Some((above, depth)) = pending.pop() {
        pending
            .extend(under.get(&above).into_iter().flatten().rev().map(|&it| (Some(it), depth + 1)));
        let Some(place) = above else { continue };
        let (piece, arrival) = (&pieces[place], arrivals.get(&place));
        let boxes = muster.boxes[place].iter().map(|it| (it.field.replace('_', " "), it.count));
        rows.push(Row {
            place,
            depth: depth - 1,
            parent: parent(place),
            details: kinds.details(muster, place),
            boxes: boxes.collect(),
            total: None,
            due: arrival.map(|arrival| arrival.turn),
            position: position(piece, arrival.copied(), &muster.outline),
        });
    }
    let total = add_up(muster, &mut rows);
    let title = side.map_or("Neutral".to_owned(), |side| match &muster.outline.sides[side] {
        enfilade_runtime::battle::Side { title, army: Some(army), .. } => {
            format!("{title}: {army}")
        }
        side => side.title.clone(),
    });
    Army { side, title, total, rows }
}

/// Gives each command its total, and gives that of them all.
fn add_up(muster: &Muster, rows: &mut [Row]) -> Total {
    let mut below = BTreeMap::<Option<usize>, Total>::new();
    for row in rows.iter_mut().rev() {
        let strength = muster.scene.pieces[row.place].strength;
        let men = muster.fields[row.place].iter().find_map(|field| field.men).unwrap_or_default();
        let mut total = Total {
            units: usize::from(strength.is_some()),
            strength: strength.unwrap_or_default(),
            men,
            without_men: usize::from(men == 0.0 && strength.is_some()),
            boxes: row.boxes.iter().cloned().collect(),
            left_out: BTreeMap::new(),
        };
        let subordinates = below.remove(&Some(row.place));
        if strength.is_none() && subordinates.is_none() {
            total.left_out.insert(muster.scene.pieces[row.place].kind.clone(), 1);
        }
        if let Some(subordinates) = subordinates {
            total.add(&subordinates);
            row.total = Some(total.clone());
        }
        below.entry(row.parent).or_default().add(&total);
    }
    below.remove(&None).unwrap_or_default()
}

fn position(piece: &Piece, arrival: Option<&Arrival>, outline: &Outline) -> String {
    let (unit, size) = &outline.length_unit;
    let hex = piece.hex.map(|(hex, _)| hex).or(arrival.and_then(|arrival| arrival.hex));
    let point = piece.footprint.map(|it| it.position).or(arrival.and_then(|arrival| arrival.at));
    let length = |grains: i64| format!("{}{unit}", figure(grains as f64 / size, 2));
    let point = point.map(|point| format!("{}, {}", length(point.x), length(point.y)));
    hex.map(|hex| hex.to_string()).or(point).unwrap_or_default()
}

/// "4 stands", but "1 stand": a field that counts things is named in the plural.
fn tally(count: usize, things: &str) -> String {
    let endings = [("ies", "y"), ("sses", "ss"), ("men", "man"), ("s", "")];
    let one =
        endings.iter().find_map(|(many, one)| Some(things.strip_suffix(many)?.to_owned() + one));
    amount(count as f64, one.as_deref().filter(|_| count == 1).unwrap_or(things))
}

/// "2 batteries", from the name of a kind of unit.
fn units_of_kind(count: usize, kind: &str) -> String {
    let one = crate::sheet::spaced(kind).to_lowercase();
    let before_y = one.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match before_y {
        _ if one.ends_with('s') => format!("{} of {one}", crate::layout::counted(count, "unit")),
        Some(stem) if count != 1 => format!("{count} {stem}ies"),
        _ => crate::layout::counted(count, &one),
    }
}
