//! Goes through the options of a decision, and says how much it is likely to matter.

use std::ops::Range;

use enfilade_runtime::battle::imagined::{Asked, Gist, Imagined, Spot};

use super::setting::{Neighbour, Setting, Spread};
use super::{Feature, Features, MOST_OPTIONS, STAYS, add};
use crate::board::Board;
use crate::manoeuvres::fronts;
use crate::plan::{Aim, goal_for};

/// The enemies that a unit takes notice of, and likewise its friends.
const NEAREST: usize = 6;

/// One option, or the taking of none.
pub struct Described {
    pub place: Option<usize>,
    /// Options of one sort respond alike to the circumstances.
    pub sort: u32,
    pub unit: Option<usize>,
    pub destination: Option<Spot>,
    pub features: Range<usize>,
    pub is_advised: bool,
    pub is_an_attack: bool,
    pub is_a_fidget: bool,
}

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
        if let Some(unit) = subject.filter(|_| !survey.manoeuvres.is_empty()) {
            let fronts = fronts(board.unit(unit), self.enemies.first().map(|it| it.at));
            for gist in self.gists.iter_mut().filter(|it| it.is_a_bare_case()) {
                let known = gist.case.and_then(|it| survey.manoeuvres.get(&(asked.decision, it)));
                let (place, heading) = known.map(|it| it.outcome(at, &fronts)).unzip();
                (gist.place, gist.heading) = (place, heading.flatten());
            }
        }
        let errand = subject.and_then(|unit| *board.errands.get(unit)?).map(Aim::Spot);
        let goal = || goal_for(board, imagined, side, subject, at).map(Aim::Goal);
        let enemy = board.quarry(at, self.enemies.iter().map(|it| (it.unit, it.at))).map(Aim::Spot);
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
            is_unscripted: !survey.is_advised[asked.decision]
                && self.gists.iter().any(|it| it.case.is_some()),
            enemies: &self.enemies,
            friends: &self.friends,
        };
        self.circumstances.clear();
        self.class = setting.circumstances(&mut self.circumstances);
        self.features.clear();
        self.options.clear();
        let spread = Spread::of(board, side, &self.gists);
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
                unit: gist.unit,
                destination,
                features,
                is_advised,
                is_an_attack,
                is_a_fidget: !survey.is_advised[asked.decision] && setting.is_a_fidget(gist),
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
                unit: None,
                destination: None,
                features,
                is_advised,
                is_an_attack: false,
                is_a_fidget: false,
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
