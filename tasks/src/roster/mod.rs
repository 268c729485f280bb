//! A scenario's forces as they are deployed: the chain of command, with its totals and arrivals.

mod fields;

use std::collections::BTreeMap;

use enfilade_compiler::Rules;
use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::Point;
use enfilade_grammar::{Diagnostic, Remark, Tip};
use enfilade_play::setup::Title;
use enfilade_play::situation::Situation;
use enfilade_runtime::battle::{self, Arrival, Deployment, Outline, Piece};

use crate::work::{Compiled, Diagnostics};
pub use fields::Detail;
use fields::Kinds;

/// A scenario's forces as they are deployed, without their secrets.
pub struct Roster {
    pub title: Title,
    pub settings: Vec<(String, String)>,
    pub outline: Outline,
    pub situation: Situation,
    pub armies: Vec<Army>,
    /// The side that it is printed for, with that side's briefing. `None` if all may read it.
    pub reader: Option<usize>,
    /// Where each hidden piece stands or comes on, which only its own side may read.
    hiding_places: BTreeMap<usize, Position>,
}

/// The units of one side in a roster, or those of no side.
pub struct Army {
    pub side: Option<usize>,
    pub total: Total,
    /// Each unit, and then those under it.
    pub rows: Vec<Row>,
}

/// One unit or command in a roster.
pub struct Row {
    /// The unit's place in the scene.
    pub place: usize,
    pub depth: usize,
    /// The unit that it is listed under.
    pub parent: Option<usize>,
    /// The unit's weapon, its quality, and the like.
    pub details: Vec<Detail>,
    /// For each row of casualty boxes, what they count and how many there are.
    pub boxes: Vec<(String, usize)>,
    /// The sums for the unit and all under it, if there are any under it.
    pub total: Option<Total>,
    /// The turn that a reinforcement is due on.
    pub due: Option<usize>,
    /// Where the unit stands or comes on.
    pub position: Option<Position>,
}

/// A place on a map of hexes, or on a table.
#[derive(Clone, Copy)]
pub enum Position {
    Hex(Hex),
    Point(Point),
}

/// The sums for a command or an army in a roster.
#[derive(Clone, Default)]
pub struct Total {
    /// How many units have a strength.
    pub units: usize,
    pub strength: f64,
    /// The men that the order of battle gives, which the rules may have rounded or recounted.
    pub men: f64,
    /// The units that have a strength, but add nothing to `men`.
    pub without_men: usize,
    pub boxes: BTreeMap<String, usize>,
    /// For each kind of unit, how many there are that have no strength and are not just headings.
    pub left_out: BTreeMap<String, usize>,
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

/// The roster of the scenario called `name`.
pub fn roster(
    name: &str,
    rules: &Rules,
    settings: &[(String, String)],
    compiled: &Compiled,
) -> Result<Roster, Diagnostics> {
    let deployed = battle::deploy(&compiled.program).ok_or_else(|| {
        Diagnostic::error("not-a-scenario", format!("`{name}` has no forces or map for a roster"))
            .help(
                Remark::from("Name a scenario: ")
                    .then(Tip::ListScenarios)
                    .then(". ")
                    .then(Tip::PrintSheet),
            )
    })?;
    Ok(Roster::of(rules, settings, deployed.map_err(|fault| compiled.problem(fault))?))
}

impl Roster {
    pub fn of(rules: &Rules, settings: &[(String, String)], mut deployed: Deployment) -> Self {
        // Both sides read a roster.
        deployed.scene.pieces.iter_mut().for_each(|piece| piece.secrets.clear());
        deployed.scene.secrets.clear();
        let arrivals: BTreeMap<_, _> = deployed.arrivals.iter().map(|it| (it.piece, it)).collect();
        let mut hiding_places = BTreeMap::new();
        for (place, piece) in
            deployed.scene.pieces.iter_mut().enumerate().filter(|it| it.1.is_hidden)
        {
            let position = position(piece, arrivals.get(&place).copied());
            hiding_places.extend(position.map(|position| (place, position)));
            (piece.footprint, piece.hex) = (None, None);
        }
        for arrival in
            deployed.arrivals.iter_mut().filter(|it| deployed.scene.pieces[it.piece].is_hidden)
        {
            (arrival.at, arrival.hex) = (None, None);
        }
        let kinds = Kinds::of(rules);
        let sides = (0..deployed.outline.sides.len()).map(Some).chain([None]);
        let armies = sides.map(|side| army(&deployed, &kinds, side));
        let armies = armies.filter(|army| !army.rows.is_empty()).collect();
        let Deployment { outline, scene, .. } = deployed;
        let situation = Situation::deployed(scene);
        Self {
            title: Title::of(rules),
            settings: settings.to_vec(),
            outline,
            situation,
            armies,
            reader: None,
            hiding_places,
        }
    }

    /// Makes it one side's own: with its briefing and the places of its hidden units, and with no other
    /// side's forces in its lists.
    pub fn keep_to(&mut self, side: usize) {
        self.armies.retain(|army| army.side.is_none_or(|own| own == side));
        let own = self.armies.iter_mut().filter(|army| army.side.is_some());
        for row in own.flat_map(|army| &mut army.rows) {
            row.position = row.position.or(self.hiding_places.get(&row.place).copied());
        }
        self.reader = Some(side);
    }

    pub fn piece(&self, row: &Row) -> &Piece {
        &self.situation.scene.pieces[row.place]
    }

    /// The letter that it has on the map.
    pub fn mark(&self, row: &Row) -> &str {
        self.situation.marks.of(row.place).unwrap_or_default()
    }

    pub fn command_of(&self, row: &Row) -> &str {
        row.parent.map_or("", |parent| &self.situation.scene.pieces[parent].name)
    }

    /// Each turn on which something comes, with what does. A command comes as its units do.
    pub fn arrivals(&self) -> BTreeMap<usize, Vec<(&Army, &Row)>> {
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
    pub fn is_a_piece(&self, row: &Row) -> bool {
        row.total.is_none() || row.position.is_some() || self.piece(row).strength.is_some()
    }
}

fn army(deployed: &Deployment, kinds: &Kinds, side: Option<usize>) -> Army {
    let pieces = &deployed.scene.pieces;
    // A parent is made before its units. Any other would allow a circle.
    let parent =
        |place: usize| pieces[place].parent.filter(|&it| it < place && pieces[it].side == side);
    let mut under = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for place in (0..pieces.len()).filter(|&place| pieces[place].side == side) {
        under.entry(parent(place)).or_default().push(place);
    }
    let arrivals: BTreeMap<_, _> = deployed.arrivals.iter().map(|it| (it.piece, it)).collect();
    let mut rows = Vec::new();
    let mut pending = vec![(None, 0)];
    while let Some((above, depth)) = pending.pop() {
        pending
            .extend(under.get(&above).into_iter().flatten().rev().map(|&it| (Some(it), depth + 1)));
        let Some(place) = above else { continue };
        let piece = &pieces[place];
        let arrival = arrivals.get(&place);
        let boxes = deployed.boxes[place].iter().map(|it| (it.field.replace('_', " "), it.count));
        rows.push(Row {
            place,
            depth: depth - 1,
            parent: parent(place),
            details: kinds.details(deployed, place),
            boxes: boxes.collect(),
            total: None,
            due: arrival.and_then(|arrival| arrival.turn),
            position: position(piece, arrival.copied()),
        });
    }
    let total = add_up(deployed, &mut rows);
    Army { side, total, rows }
}

/// Gives each command its total, and gives that of them all.
fn add_up(deployed: &Deployment, rows: &mut [Row]) -> Total {
    let mut below = BTreeMap::<Option<usize>, Total>::new();
    for row in rows.iter_mut().rev() {
        let strength = deployed.scene.pieces[row.place].strength;
        let men = deployed.fields[row.place].iter().find_map(|field| field.men).unwrap_or_default();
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
            total.left_out.insert(deployed.scene.pieces[row.place].kind.clone(), 1);
        }
        if let Some(subordinates) = subordinates {
            total.add(&subordinates);
            row.total = Some(total.clone());
        }
        below.entry(row.parent).or_default().add(&total);
    }
    below.remove(&None).unwrap_or_default()
}

fn position(piece: &Piece, arrival: Option<&Arrival>) -> Option<Position> {
    let hex = piece.hex.map(|(hex, _)| hex).or(arrival.and_then(|arrival| arrival.hex));
    let point = piece.footprint.map(|it| it.position).or(arrival.and_then(|arrival| arrival.at));
    hex.map(Position::Hex).or(point.map(Position::Point))
}
