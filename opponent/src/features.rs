//! A decision as numbers: the circumstances that it is made in, and what each option seems to do.
//!
//! Nothing here knows what an option means. An angle is read as a turn and as a bearing, and a length as a move
//! straight ahead; practice finds out which readings are any use.

use std::ops::Range;

use enfilade_runtime::battle::imagined::{Asked, Gist, Imagined, Spot};

use crate::board::Board;
use crate::ground::{KINDS, Kinds};
use crate::plan::{Aim, goal_for};
use crate::survey::Survey;

/// Of a longer list of options, an even sample is looked at.
const MOST_OPTIONS: usize = 300;
/// The enemies that a unit takes notice of, and likewise its friends.
const NEAREST: usize = 6;
/// Distances to an enemy, in paces. One that falls between two counts partly as each.
const BANDS: [f32; 6] = [0.33, 0.66, 1.0, 1.5, 2.2, 3.5];

/// The features that every game has. Those from `Always` on are of the circumstances.
#[derive(Clone, Copy)]
pub enum Feature {
    Advised,
    Progress,
    ProgressWhenLate,
    AtGoal,
    AtGoalLate,
    Closing,
    LocalOdds,
    Support,
    FacesEnemy,
    FacesGoal,
    Travel,
    Enemy,
    Odds,
    Backing,
    Range,
    EnemyAtGoal,
    EnemyWeight,
    Friend,
    FriendWeight,
    FriendEngaged,
    TurnProgress,
    TurnFacesEnemy,
    TurnSize,
    BearingProgress,
    BearingFacesEnemy,
    Length,
    First,
    Number,
    Band = Self::Number as isize + 3,
    Terrain = Self::Band as isize + BANDS.len() as isize,
    TerrainNearEnemy = Self::Terrain as isize + KINDS as isize,
    EnemyTerrain = Self::TerrainNearEnemy as isize + KINDS as isize,
    Always = Self::EnemyTerrain as isize + KINDS as isize,
    IsAtGoal,
    IsFarOff,
    IsBehindTime,
    Lateness,
    IsLastTurn,
    IsStronger,
    HasLocalOdds,
    IsFacingEnemy,
    IsFaced,
    IsFacingGoal,
    IsEnemyAtGoal,
    EnemyBand,
    OwnTerrain = Self::EnemyBand as isize + BANDS.len() as isize,
    NearestTerrain = Self::OwnTerrain as isize + KINDS as isize,
    /// The traits of the unit that is asked about, of its nearest enemy, of an option's unit, and the `var`s.
    Traits = Self::NearestTerrain as isize + KINDS as isize,
}

/// The weights that a player has before any practice: go for the goal, keep together, face the enemy and hit him.
pub fn instincts(survey: &Survey) -> Vec<f32> {
    use Feature::*;
    let mut weights =
        vec![0.0; Traits as usize + 3 * survey.trait_scales.len() + survey.var_scales.len()];
    for (feature, weight) in [
        (Progress, 2.5),
        (ProgressWhenLate, 2.0),
        (AtGoal, 1.0),
        (AtGoalLate, 1.5),
        (Closing, 0.3),
        (LocalOdds, 0.5),
        (FacesEnemy, 1.5),
        (FacesGoal, 0.7),
        (Enemy, 1.0),
        (Odds, 0.5),
        (Backing, 1.0),
        (Range, -0.7),
        (EnemyAtGoal, 0.7),
        (EnemyWeight, -0.3),
        (Friend, 1.5),
        (TurnProgress, 2.5),
        (TurnFacesEnemy, 1.5),
        (TurnSize, -0.5),
        (BearingProgress, 2.0),
        (BearingFacesEnemy, 1.0),
        (Length, 0.3),
    ] {
        weights[feature as usize] = weight;
    }
    weights
}

/// Features that are not zero, each by its place.
pub type Features = Vec<(usize, f32)>;

/// One option, or the taking of none.
pub struct Described {
    pub place: Option<usize>,
    /// Options of one sort respond alike to the circumstances.
    pub sort: u32,
    pub destination: Option<Spot>,
    pub features: Range<usize>,
    pub is_advised: bool,
    pub is_an_attack: bool,
}

/// The sorts of option that have no case.
const STAYS: u32 = u32::MAX;
const ACTS: u32 = u32::MAX - 1;

#[derive(Default)]
pub struct Description {
    pub circumstances: Features,
    pub options: Vec<Described>,
    pub features: Features,
    /// A number for the kind of the unit that is asked about, and for its cases that never change.
    pub class: Option<u64>,
    /// How much a decision of this form is likely to matter, up to one.
    pub importance: f32,
    places: Vec<usize>,
    gists: Vec<Gist>,
    enemies: Vec<Neighbour>,
    friends: Vec<Neighbour>,
}

#[derive(Clone, Copy)]
struct Neighbour {
    distance: f32,
    unit: usize,
    at: Spot,
    weight: f32,
}

/// What all the options of one decision are measured against.
struct Setting<'a, 'd, 'c> {
    board: &'a Board<'a>,
    imagined: &'a Imagined<'d, 'c>,
    side: usize,
    /// The unit that is asked about, if it is the side's own and is on the table.
    subject: Option<usize>,
    at: Spot,
    heading: Spot,
    weight: f32,
    aim: Aim,
    to_go: f32,
    haste: f32,
    enemies: &'a [Neighbour],
    friends: &'a [Neighbour],
}

fn add(features: &mut Features, feature: Feature, offset: usize, value: f32) {
    if value != 0.0 {
        features.push((feature as usize + offset, value));
    }
}

fn add_band(features: &mut Features, first: Feature, paces: f32) {
    match BANDS.iter().position(|&band| paces < band) {
        Some(0) => add(features, first, 0, 1.0),
        Some(above) => {
            let share = (paces - BANDS[above - 1]) / (BANDS[above] - BANDS[above - 1]);
            add(features, first, above - 1, 1.0 - share);
            add(features, first, above, share);
        }
        None => {
            add(features, first, BANDS.len() - 1, (2.0 - paces / BANDS[BANDS.len() - 1]).max(0.0))
        }
    }
}

fn add_terrain(features: &mut Features, first: Feature, mut kinds: Kinds, value: f32) {
    while kinds != 0 {
        add(features, first, kinds.trailing_zeros() as usize, value);
        kinds &= kinds - 1;
    }
}

/// From -2 to 2, and about the logarithm of their ratio.
fn odds(ours: f32, theirs: f32) -> f32 {
    2.0 * (ours - theirs) / (ours + theirs + 1e-6)
}

/// Rises from nothing to one as an enemy comes within a move.
fn nearness(paces: f32) -> f32 {
    (2.0 - paces).clamp(0.0, 1.0)
}

/// From -1 to 1, and steep near straight ahead, where a small turn decides whether a unit can fire or charge.
fn facing(cosine: f32) -> f32 {
    let ahead = cosine.max(0.0);
    (cosine + ahead * ahead * ahead * ahead) / 2.0
}

fn keep_nearest(all: &mut Vec<Neighbour>) {
    let order =
        |a: &Neighbour, b: &Neighbour| a.distance.total_cmp(&b.distance).then(a.unit.cmp(&b.unit));
    if all.len() > NEAREST {
        all.select_nth_unstable_by(NEAREST, order);
        all.truncate(NEAREST);
    }
    all.sort_unstable_by(order);
}

impl Description {
    /// `advice` is in order.
    pub fn describe(
        &mut self,
        board: &Board,
        imagined: &Imagined,
        asked: &Asked,
        advice: &[usize],
    ) {
        let (survey, side, offer) = (board.survey, asked.offer.side, asked.offer);
        let stride = offer.options.div_ceil(MOST_OPTIONS.max(offer.fewest)).max(1);
        let stride = if offer.most > 1 { 1 } else { stride };
        let is_advised = |place: &usize| advice.binary_search(place).is_ok();
        self.places.clear();
        self.places
            .extend((0..offer.options).filter(|place| place % stride == 0 || is_advised(place)));
        self.gists.clear();
        imagined.read_gists(survey.ground.plane, &self.places, &mut self.gists);

        let mut about = asked.units.into_iter().flatten().filter(|&it| board.unit(it).is_on_table);
        let subject = about.clone().find(|&unit| board.unit(unit).side == Some(side));
        let focus = subject.or(about.next());
        let at = focus.map_or_else(|| middle_of(board, side), |unit| board.unit(unit).at);
        self.enemies.clear();
        self.friends.clear();
        for (unit, it) in board.seen_by(side).filter(|(unit, _)| Some(*unit) != subject) {
            let list = if it.side == Some(side) { &mut self.friends } else { &mut self.enemies };
            list.push(Neighbour {
                distance: at.distance(it.at),
                unit,
                at: it.at,
                weight: board.weights[unit],
            });
        }
        keep_nearest(&mut self.enemies);
        keep_nearest(&mut self.friends);
        let errand = subject.and_then(|unit| *board.errands.get(unit)?).map(Aim::Spot);
        let goal = || goal_for(board, imagined, side, subject, at).map(Aim::Goal);
        let enemy = self.enemies.first().map(|it| Aim::Spot(it.at));
        let aim = errand.or_else(goal).or(enemy).unwrap_or(Aim::Nothing);
        let to_go = aim.distance(board, at);
        let reach = survey.pace * (survey.turns_left(imagined.turn()) + 1.0);
        let setting = Setting {
            board,
            imagined,
            side,
            subject,
            at,
            heading: subject.map_or(Spot::NORTH, |unit| board.unit(unit).heading),
            weight: subject.map_or(1.0 / survey.troops, |unit| board.weights[unit]),
            aim,
            to_go,
            haste: (1.5 * to_go / reach).min(1.5),
            enemies: &self.enemies,
            friends: &self.friends,
        };
        self.circumstances.clear();
        self.class = setting.circumstances(&mut self.circumstances);
        self.features.clear();
        self.options.clear();
        let spread = Spread::of(&self.gists);
        for (&place, gist) in self.places.iter().zip(&self.gists) {
            let first = self.features.len();
            let (sort, destination) = setting.option(gist, &spread, &mut self.features);
            add(&mut self.features, Feature::First, 0, f32::from(place == 0));
            add(&mut self.features, Feature::Advised, 0, f32::from(is_advised(&place)));
            let is_an_attack =
                gist.unit.and_then(|unit| board.unit(unit).side).is_some_and(|it| it != side);
            let (features, is_advised) = (first..self.features.len(), is_advised(&place));
            self.options.push(Described {
                place: Some(place),
                sort,
                destination,
                features,
                is_advised,
                is_an_attack,
            });
        }
        self.importance = importance(board, subject, &self.gists);
        if offer.fewest == 0 || offer.most > 1 {
            let first = self.features.len();
            let is_advised =
                survey.is_advised[asked.decision] && advice.is_empty() && offer.most == 1;
            if subject.is_some() && self.options.iter().any(|it| it.destination.is_some()) {
                setting.place(at, None, &mut self.features);
            }
            add(&mut self.features, Feature::Advised, 0, f32::from(is_advised));
            let features = first..self.features.len();
            self.options.push(Described {
                place: None,
                sort: STAYS,
                destination: None,
                features,
                is_advised,
                is_an_attack: false,
            });
        }
    }
}

/// Orders matter most, and then where to go. Habit picks a target well enough, and an officer's post is a detail.
fn importance(board: &Board, subject: Option<usize>, gists: &[Gist]) -> f32 {
    let differ =
        |part: fn(&Gist) -> Option<u32>| gists.iter().any(|it| part(it) != part(&gists[0]));
    let is_an_enemy =
        |unit| board.unit(unit).side != subject.map(|it| board.unit(it).side).unwrap_or_default();
    let form = match subject {
        _ if differ(|gist| gist.case) => 1.0,
        _ if gists.iter().any(|gist| gist.place.is_some()) => 0.8,
        Some(_) if gists.iter().all(|gist| gist.unit.is_some_and(is_an_enemy)) => 0.2,
        _ => 0.4,
    };
    let is_an_officer = |unit| board.survey.army > 0.0 && board.unit(unit).strength.is_none();
    if subject.is_some_and(is_an_officer) { form / 5.0 } else { form }
}

fn middle_of(board: &Board, side: usize) -> Spot {
    let own = || board.seen_by(side).filter(|(_, it)| it.side == Some(side));
    let share = 1.0 / own().count().max(1) as f32;
    own().fold(Spot::default(), |sum, (_, it)| sum.moved(it.at, share))
}

/// The range of the amounts among the options of one decision.
struct Spread {
    numbers: [(f32, f32); 3],
    longest: f32,
    /// An angle that may be below zero is a turn, and no bearing.
    turns_left: bool,
}

impl Spread {
    fn of(gists: &[Gist]) -> Self {
        let mut spread =
            Self { numbers: [(f32::MAX, f32::MIN); 3], longest: 1e-6, turns_left: false };
        for gist in gists {
            for (range, &number) in
                spread.numbers.iter_mut().zip(&gist.numbers[..gist.numbers_found])
            {
                *range = (range.0.min(number), range.1.max(number));
            }
            spread.longest = spread.longest.max(gist.length.unwrap_or(0.0).abs());
            spread.turns_left |= gist.angle.is_some_and(|angle| angle < 0.0);
        }
        spread
    }
}

impl Setting<'_, '_, '_> {
    fn paces(&self, distance: f32) -> f32 {
        distance / self.board.survey.pace
    }

    fn terrain(&self, at: Spot) -> Kinds {
        let ground = &self.board.survey.ground;
        ground.terrain[ground.cell_at(at)]
    }

    /// The weight of those that are within reach of a spot.
    fn presence(&self, units: &[Neighbour], at: Spot) -> f32 {
        units
            .iter()
            .map(|it| it.weight * (1.0 - self.paces(at.distance(it.at)) / 1.6).max(0.0))
            .sum()
    }

    fn progress(&self, to: Spot) -> f32 {
        let enough = self.aim.slack(self.board) / 2.0;
        self.paces(self.to_go.max(enough) - self.aim.distance(self.board, to).max(enough))
            .clamp(-2.5, 2.5)
    }

    /// What a turn's march would gain, as a share of all that it could.
    fn progress_ahead(&self, from: Spot, heading: Spot) -> f32 {
        let (enough, before) =
            (self.aim.slack(self.board) / 2.0, self.aim.distance(self.board, from));
        let after = self.aim.distance(self.board, self.aim.best_ahead(self.board, from, heading));
        self.paces((before - after.max(enough)).max(0.0))
    }

    fn faces_enemy(&self, at: Spot, heading: Spot, enemy: Option<(f32, Spot)>) -> f32 {
        let Some((paces, enemy)) = enemy.filter(|_| self.board.survey.has_facing) else {
            return 0.0;
        };
        facing(at.alignment(heading, enemy)) * (1.4 - paces / 2.5).clamp(0.1, 1.0)
    }

    fn nearest_enemy(&self, at: Spot) -> Option<(f32, Spot)> {
        let each = self.enemies.iter().map(|it| (self.paces(at.distance(it.at)), it.at));
        each.reduce(|a, b| if b.0 < a.0 { b } else { a })
    }

    fn is_at_a_goal(&self, unit: usize) -> f32 {
        let each = self.board.distances(unit).iter().zip(&self.board.survey.goals);
        f32::from(each.into_iter().any(|(distance, goal)| *distance <= goal.slack))
    }

    /// Gives the class of the subject.
    fn circumstances(&self, out: &mut Features) -> Option<u64> {
        use Feature::*;
        let (board, survey, turn) = (self.board, self.board.survey, self.imagined.turn());
        let traits = survey.trait_scales.len();
        add(out, Always, 0, 1.0);
        add(out, Lateness, 0, survey.lateness(turn) - 0.5);
        add(out, IsLastTurn, 0, (1.0 - survey.turns_left(turn) / 2.0).max(0.0));
        let Some(subject) = self.subject else {
            self.imagined.read_vars(&survey.traits, |at, value| {
                add(out, Traits, 3 * traits + at, (value * survey.var_scales[at]).clamp(-2.0, 2.0));
            });
            return None;
        };
        let outside = self.paces(self.to_go - self.aim.slack(board));
        add(out, IsAtGoal, 0, f32::from(outside <= 0.0));
        add(out, IsFarOff, 0, outside.clamp(0.0, 1.0));
        add(out, IsBehindTime, 0, self.haste);
        add_terrain(out, OwnTerrain, self.terrain(self.at), 0.7);
        if survey.has_facing {
            add(out, IsFacingGoal, 0, self.progress_ahead(self.at, self.heading));
        }
        let mut class = board.unit(subject).kind as u64;
        board.traits(self.imagined, subject, true, |at, value| {
            if survey.traits.of_units[at].is_a_fixed_case() {
                class = class.wrapping_mul(0x1_0001_01B3) ^ at as u64;
            }
            add(out, Traits, at, 0.7 * value);
        });
        let Some(enemy) = self.enemies.first() else { return Some(class) };
        let (paces, theirs) = (self.paces(enemy.distance), board.unit(enemy.unit));
        let near = nearness(paces);
        add_band(out, EnemyBand, paces);
        if near > 0.0 {
            let ours = self.weight + self.presence(self.friends, self.at);
            add(out, IsStronger, 0, 2.0 * near * odds(self.weight, enemy.weight));
            add(out, HasLocalOdds, 0, near * odds(ours, self.presence(self.enemies, enemy.at)));
            add(
                out,
                IsFacingEnemy,
                0,
                self.faces_enemy(self.at, self.heading, Some((paces, enemy.at))),
            );
            add(
                out,
                IsFaced,
                0,
                self.faces_enemy(enemy.at, theirs.heading, Some((paces, self.at))),
            );
            add(out, IsEnemyAtGoal, 0, near * self.is_at_a_goal(enemy.unit));
            add_terrain(out, NearestTerrain, self.terrain(enemy.at), 0.7 * near);
            board.traits(self.imagined, enemy.unit, false, |at, value| {
                add(out, Traits, traits + at, 0.7 * near * value);
            });
        }
        Some(class)
    }

    /// Gives the option's sort, and where it seems to lead.
    fn option(&self, gist: &Gist, spread: &Spread, out: &mut Features) -> (u32, Option<Spot>) {
        use Feature::*;
        let unit = gist.unit.filter(|&unit| Some(unit) != self.subject);
        let neutral =
            unit.map(|unit| self.board.unit(unit)).filter(|it| it.side.is_none() && it.is_on_table);
        let mut destination = gist.place.or(neutral.map(|it| it.at));
        let mut heading = gist.heading;
        if destination.is_none() && self.subject.is_some() {
            let turned = self.heading.turned(gist.angle.unwrap_or(0.0));
            if let Some(length) = gist.length {
                (destination, heading) = (Some(self.at.moved(turned, length)), Some(turned));
            } else if let Some(angle) = gist.angle {
                self.angle(angle, spread, out);
            }
        }
        destination.into_iter().for_each(|to| self.place(to, heading, out));
        unit.into_iter().for_each(|unit| self.unit(unit, out));
        add(out, Length, 0, gist.length.unwrap_or(0.0) / spread.longest);
        for (at, (least, most)) in spread.numbers.into_iter().take(gist.numbers_found).enumerate() {
            add(out, Number, at, (gist.numbers[at] - least) / (most - least).max(1e-6));
        }
        let stays = destination.is_some_and(|to| self.paces(self.at.distance(to)) < 0.05);
        let stays = stays || (destination.is_none() && gist.angle == Some(0.0));
        (gist.case.unwrap_or(if stays { STAYS } else { ACTS }), destination)
    }

    fn angle(&self, angle: f32, spread: &Spread, out: &mut Features) {
        use Feature::*;
        let enemy = self.nearest_enemy(self.at);
        let faces = |heading| {
            enemy.map_or(0.0, |(paces, enemy)| {
                facing(self.at.alignment(heading, enemy)) * (1.4 - paces / 2.5).clamp(0.1, 1.0)
            })
        };
        let (turned, share) =
            (self.heading.turned(angle), if spread.turns_left { 1.0 } else { 0.3 });
        add(out, TurnProgress, 0, share * self.progress_ahead(self.at, turned));
        add(out, TurnFacesEnemy, 0, share * faces(turned));
        add(out, TurnSize, 0, share * angle.abs().min(4.0) / std::f32::consts::PI);
        if !spread.turns_left {
            let bearing = Spot::NORTH.turned(angle);
            add(out, BearingProgress, 0, self.progress_ahead(self.at, bearing));
            add(out, BearingFacesEnemy, 0, faces(bearing));
        }
    }

    fn place(&self, to: Spot, heading: Option<Spot>, out: &mut Features) {
        use Feature::*;
        let (board, survey) = (self.board, self.board.survey);
        let progress = self.progress(to);
        add(out, Progress, 0, progress);
        add(out, ProgressWhenLate, 0, progress * self.haste);
        if matches!(self.aim, Aim::Goal(_)) && self.aim.distance(board, to) <= self.aim.slack(board)
        {
            add(out, AtGoal, 0, 1.0);
            add(out, AtGoalLate, 0, survey.lateness(self.imagined.turn()));
        }
        add(out, Travel, 0, self.paces(self.at.distance(to)).min(2.0));
        let (friends, enemy) = (self.presence(self.friends, to), self.nearest_enemy(to));
        add(out, Support, 0, friends / (friends + self.weight + 1e-6));
        add_terrain(out, Terrain, self.terrain(to), 0.7);
        if let Some((paces, nearest)) = enemy {
            let near = nearness(paces);
            add(out, Closing, 0, (self.paces(self.enemies[0].distance) - paces).clamp(-2.0, 2.0));
            add_band(out, Band, paces);
            if near > 0.0 {
                let theirs = self.presence(
                    self.enemies,
                    to.moved(Spot { x: nearest.x - to.x, y: nearest.y - to.y }, 0.5),
                );
                add(
                    out,
                    LocalOdds,
                    0,
                    near * odds(self.weight + friends, theirs + self.weight / 2.0) / 2.0,
                );
                add_terrain(out, TerrainNearEnemy, self.terrain(to), near);
            }
        }
        if let Some(heading) = heading {
            add(out, FacesEnemy, 0, self.faces_enemy(to, heading, enemy));
            let ahead = to.moved(heading, survey.pace / 3.0);
            let gain = self.aim.distance(board, to) - self.aim.distance(board, ahead);
            add(out, FacesGoal, 0, (3.0 * self.paces(gain)).clamp(-1.0, 1.0));
        }
    }

    fn unit(&self, unit: usize, out: &mut Features) {
        use Feature::*;
        let (board, it) = (self.board, self.board.unit(unit));
        let (weight, is_own) = (board.weights[unit], it.side == Some(self.side));
        let traits = 2 * board.survey.trait_scales.len();
        board.traits(self.imagined, unit, is_own, |at, value| {
            add(out, Traits, traits + at, 0.7 * value)
        });
        let relative = (weight * board.survey.troops - 1.0).min(2.0);
        if is_own {
            add(out, Friend, 0, 1.0);
            add(out, FriendWeight, 0, relative);
        } else if it.side.is_some() {
            add(out, Enemy, 0, 1.0);
            add(out, EnemyWeight, 0, relative);
        }
        if !it.is_on_table || it.side.is_none() {
            return;
        }
        // A very large battle is judged by a sample.
        let stride = board.troops.len() / MOST_OPTIONS + 1;
        let others = board
            .sample_seen_by(self.side, stride)
            .filter(|(_, other)| (other.side == Some(self.side)) != is_own);
        let reach = if board.survey.ground.is_hexes() { 2.0 } else { 1.5 * board.survey.pace };
        let facing_it = others.map(|(other, standing)| {
            board.weights[other] * (2.0 - 2.0 * it.at.distance(standing.at) / reach).clamp(0.0, 1.0)
        });
        let facing_it = facing_it.sum::<f32>() * stride as f32;
        if is_own {
            add(out, FriendEngaged, 0, facing_it / (facing_it + weight + 1e-6));
            return;
        }
        add(out, Backing, 0, odds(facing_it, 1.5 * weight));
        add(out, EnemyAtGoal, 0, self.is_at_a_goal(unit));
        add_terrain(out, EnemyTerrain, self.terrain(it.at), 0.7);
        if self.subject.is_some() {
            add(out, Odds, 0, odds(self.weight, weight));
            add(out, Range, 0, self.paces(self.at.distance(it.at)).min(3.0));
        }
    }
}
