//! What a scenario of the bundled `history` says, as plain data.

use enfilade_compiler::program::TimeOfDay;
use enfilade_compiler::{Assumption, Inputs, Rules};
use enfilade_geometry::plane::{INCH, Point};
use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{Body, CLOCK, Clock, TerrainShape};
use enfilade_runtime::battle::{Deployment, Presence, Side, deploy};
use enfilade_spreadsheet::{LEVELS, key};
use enfilade_values::Value;

use super::game::shapes_of;
use super::ground::Yards;
use crate::work::{Compiled, Diagnostics, assumptions, evaluate, items, number};

/// The front of one man in a line of two ranks, and of one gun, and the gap between two units. These only draw up troops
/// who have no places of their own, and each game then finds them room.
const YARDS_FOR_A_MAN: f64 = 1.0 / 3.0;
const YARDS_FOR_A_GUN: f64 = 16.0;
const YARDS_BETWEEN: f64 = 20.0;

/// A battle in men, yards and hours.
pub struct Battle {
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub sides: Vec<Side>,
    /// When each of its own turns begins, and then when it ends.
    pub times: Vec<TimeOfDay>,
    /// As its clock has them, if it has nights.
    pub nights: Option<String>,
    pub size: Yards,
    pub features: Vec<Feature>,
    pub troops: Vec<Troops>,
    pub objectives: Vec<Objective>,
    pub victor: Option<usize>,
    /// By side.
    pub losses: Vec<Option<f64>>,
    pub assumptions: Vec<Assumption>,
}

/// An area or a line of terrain.
pub struct Feature {
    pub terrain: String,
    /// The shapes that history gives its kind.
    pub shapes: Vec<TerrainShape>,
    pub title: String,
    pub points: Vec<Yards>,
    pub is_area: bool,
    pub width: f64,
}

/// One regiment, battery or other body of men.
pub struct Troops {
    pub name: String,
    pub side: usize,
    /// The command that it is in at each of [`LEVELS`].
    pub commands: [Option<String>; LEVELS.len()],
    pub arm: String,
    pub men: u64,
    pub guns: u64,
    pub quality: String,
    pub weapon: String,
    pub at: Yards,
    pub facing: f64,
    /// A place among the battle's times.
    pub arrives: Option<usize>,
    pub is_in_reserve: bool,
    pub is_hidden: bool,
}

/// Ground that is worth holding, or an exit.
pub struct Objective {
    pub name: String,
    pub at: Yards,
    /// The title of the terrain that it covers.
    pub place: Option<String>,
    pub points: i64,
    pub radius: f64,
    pub holder: Option<usize>,
    pub exit_for: Option<usize>,
}

fn lacking(what: &str, example: &str) -> Diagnostic {
    Diagnostic::error(
        "incomplete-history",
        format!("To be fought under any game, a battle needs {what}"),
    )
    .help(format!("Write it like `{example}`."))
}

impl Battle {
    pub fn read(rules: &Rules, inputs: &Inputs, compiled: &Compiled) -> Result<Self, Diagnostics> {
        const QUESTION: &str = "((1in as Distance) / 1yd, roster(Unit).map(it => it.facing / 1deg), victor, all(Side).map(it => real_losses(it)))";
        let refusal =
            |error| Diagnostics { files: compiled.files.clone(), diagnostics: vec![error] };
        let no_map = || refusal(lacking("a map in yards", "map table 1200yd by 800yd { }"));
        let deployment = deploy(&compiled.program)
            .ok_or_else(no_map)?
            .map_err(|error| compiled.problem(error))?;
        let corner = deployment.scene.table.ok_or_else(no_map)?;
        let times = compiled.program.battle.times.clone();
        if times.is_empty() {
            return Err(refusal(lacking("a clock with hours", "clock 10:00 to 12:00 every 10min")));
        }
        let answer = evaluate(rules, inputs, QUESTION)?;
        let [scale, facings, victor, losses] = items(&answer) else { return Err(no_map()) };
        let scale = number(scale).unwrap_or(1.0) / INCH as f64;
        let facings = Vec::from_iter(items(facings).iter().filter_map(number));
        let reader = Reader { deployment: &deployment, scale, facings };
        let features = deployment.scene.features.iter().map(|feature| Feature {
            terrain: feature.terrain.clone(),
            shapes: shapes_of(rules, &feature.terrain).unwrap_or_default(),
            title: feature.title.clone(),
            points: feature.points.iter().map(|&point| reader.yards(point)).collect(),
            is_area: feature.is_area,
            width: feature.width as f64 * scale,
        });
        let header = rules
            .headers()
            .find(|header| header.kind == enfilade_grammar::tree::FileKind::Scenario);
        let size = reader.yards(corner);
        Ok(Self {
            name: header.map_or("battle", |header| &header.name.text).to_owned(),
            title: header.and_then(|header| header.about.title.clone()),
            description: header.and_then(|header| header.about.docs.clone()),
            sides: deployment.outline.sides.clone(),
            times,
            nights: nights(rules),
            size,
            features: features.collect(),
            troops: reader.troops(size).map_err(refusal)?,
            objectives: reader.objectives(),
            victor: if let Value::Case { position, .. } = victor { Some(*position) } else { None },
            losses: items(losses).iter().map(number).collect(),
            assumptions: assumptions(rules).into_iter().filter(|it| !it.superseded).collect(),
        })
    }
}

fn nights(rules: &Rules) -> Option<String> {
    let Body::Clock(clock) = &rules.declaration(CLOCK).ok()?.body else { return None };
    let Clock::Hours { night: Some([dusk, dawn]), .. } = &**clock else { return None };
    Some(format!("{} to {}", rules.files.slice(dusk.span), rules.files.slice(dawn.span)))
}

struct Reader<'a> {
    deployment: &'a Deployment,
    /// The yards in one of a scene's lengths.
    scale: f64,
    facings: Vec<f64>,
}

impl Reader<'_> {
    fn yards(&self, point: Point) -> Yards {
        let tenths = |length: i64| (length as f64 * self.scale * 10.0).round() / 10.0;
        Yards(tenths(point.x), tenths(point.y))
    }

    /// Where a unit's own line puts it.
    fn place_of(&self, unit: usize) -> Option<Yards> {
        let arrival = || self.deployment.arrivals.iter().find(|it| it.piece == unit)?.at;
        self.deployment.scene.pieces[unit]
            .footprint
            .map(|it| it.position)
            .or_else(arrival)
            .map(|it| self.yards(it))
    }

    /// The unit, and then each that it is under.
    fn chain_of(&self, unit: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(unit), |&unit| self.deployment.scene.pieces[unit].parent)
    }

    fn field(&self, unit: usize, name: &str) -> &str {
        self.deployment.fields[unit]
            .iter()
            .find(|field| field.name == name)
            .map_or("", |field| &field.value)
    }

    fn troops(&self, size: Yards) -> Result<Vec<Troops>, Diagnostic> {
        let pieces = &self.deployment.scene.pieces;
        let mut troops = Vec::new();
        // Each command that stands for its troops, with their places among all the troops.
        let mut lines = indexmap::IndexMap::<usize, Vec<usize>>::new();
        for (unit, piece) in pieces.iter().enumerate() {
            let Some((side, men)) = piece.side.zip(piece.strength) else { continue };
            let is_in_reserve = piece.presence == Presence::InReserve;
            let (placed, at) =
                match self.chain_of(unit).find_map(|it| Some((it, self.place_of(it)?))) {
                    Some(found) => found,
                    None if is_in_reserve => (unit, Yards::default()),
                    None => {
                        return Err(lacking(
                            &format!("a place for {}, or for its command", piece.name),
                            "at (300yd, 500yd)",
                        ));
                    }
                };
            if placed != unit {
                lines.entry(placed).or_default().push(troops.len());
            }
            let command =
                |level: &str| self.chain_of(unit).find(|&it| key(&pieces[it].kind) == level);
            troops.push(Troops {
                name: piece.name.clone(),
                side,
                commands: LEVELS.map(|level| command(level).map(|it| pieces[it].name.clone())),
                arm: key(&piece.kind),
                men: men.round() as u64,
                guns: self.field(unit, "guns").replace(',', "").parse().unwrap_or(0),
                quality: self.field(unit, "quality").to_owned(),
                weapon: self.field(unit, "weapon").to_owned(),
                at,
                facing: self.facings[unit],
                arrives: if let Presence::Expected(turn) = piece.presence {
                    Some(turn - 1)
                } else {
                    None
                },
                is_in_reserve,
                is_hidden: piece.is_hidden,
            });
        }
        for (command, line) in lines {
            draw_up(&mut troops, &line, self.facings[command], size);
        }
        Ok(troops)
    }

    fn objectives(&self) -> Vec<Objective> {
        let all = self.deployment.scene.objectives().filter_map(|(unit, piece, objective)| {
            Some(Objective {
                name: piece.name.clone(),
                at: self.place_of(unit)?,
                place: objective.place.clone(),
                points: objective.points,
                radius: objective.radius as f64 * self.scale,
                holder: objective.holder,
                exit_for: objective.exit_for,
            })
        });
        all.collect()
    }
}

/// Spreads some troops, who all stand at their command's place, into one `line` from left to right.
fn draw_up(troops: &mut [Troops], line: &[usize], facing: f64, size: Yards) {
    let front = |it: &Troops| {
        YARDS_BETWEEN
            + if it.guns > 0 {
                it.guns as f64 * YARDS_FOR_A_GUN
            } else {
                it.men as f64 * YARDS_FOR_A_MAN
            }
    };
    let mut along = -line.iter().map(|&it| front(&troops[it])).sum::<f64>() / 2.0;
    for &place in line {
        let own = front(&troops[place]);
        troops[place].at =
            troops[place].at.plus(Yards::heading(facing + 90.0), along + own / 2.0).within(size);
        along += own;
    }
}
