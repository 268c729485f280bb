//! One battle under some games, in men, yards and hours, with what each game left out or guessed.

use enfilade_grammar::join_words;
use enfilade_play::playtest::statistics::Mean;
use enfilade_play::playtest::{HistoricalRecord, HistoricalSide, RealTerms, Tally, Translation};
use serde_json::{Value as Json, json};

use super::data::estimate;
use super::document::{self, Block, Table};
use super::figures::{INTERVAL, range};
use crate::Ink;
use crate::layout::{counted, figure};

const HISTORY: &str = "history";

/// What a playtest of one game adds to its usual report. There is nothing unless its battle was translated.
pub fn of_one(tally: &Tally) -> Vec<Block> {
    side_by_side(&[tally]).into_iter().chain(footnotes(&[tally])).collect()
}

pub fn side_by_side(tallies: &[&Tally]) -> Vec<Block> {
    let all = Vec::from_iter(tallies.iter().filter_map(|tally| tally.real_terms.as_ref()));
    let Some(record) = all.first().map(|real| &real.translation.record) else { return Vec::new() };
    let by_side = |what: &str, means: fn(&RealTerms) -> &Vec<Mean>| {
        let sides = record.sides.iter().flat_map(|side| [side.title.clone(), INTERVAL.to_owned()]);
        let row = |real: &&RealTerms| {
            [real.translation.game.clone()]
                .into_iter()
                .chain(means(real).iter().flat_map(|mean| cells(*mean, 0)))
                .collect()
        };
        Table {
            headings: [what.to_owned()].into_iter().chain(sides).collect(),
            labels: 1,
            rows: all.iter().map(row).collect(),
        }
    };
    let mut losses = by_side("men lost", |real| &real.men_lost);
    let out_of = |record: &HistoricalRecord, men: fn(&HistoricalSide) -> f64| {
        join_words(record.sides.iter().map(|side| figure(men(side), 0)), "and")
    };
    losses.headings.push("out of".to_owned());
    for (row, real) in losses.rows.iter_mut().zip(&all) {
        row.push(out_of(&real.translation.record, |side| side.mustered));
    }
    if record.sides.iter().any(|side| side.lost.is_some()) {
        let lost =
            record.sides.iter().map(|side| side.lost.map(|it| figure(it, 0)).unwrap_or_default());
        let cells =
            lost.flat_map(|lost| [lost, String::new()]).chain([out_of(record, |side| side.men)]);
        losses.rows.push([HISTORY.to_owned()].into_iter().chain(cells).collect());
    }
    let mut advances = by_side("yards advanced", |real| &real.yards_advanced);
    advances.headings.push("hours fought".to_owned());
    advances
        .rows
        .iter_mut()
        .zip(&all)
        .for_each(|(row, real)| row.push(figure(real.hours.estimate().value, 1)));
    let victor = record
        .victor
        .map(|side| format!("In history, {} won. ", record.sides[side].title))
        .unwrap_or_default();
    let note = format!(
        "{victor}A unit that a game removes, as it may after a rout, counts as wholly lost."
    );
    vec![Block::Table(losses), Block::Table(advances), Block::Note(note)]
}

fn cells(mean: Mean, places: usize) -> [String; 2] {
    let show = |number| figure(number, places);
    if mean.count() == 0 {
        Default::default()
    } else {
        [show(mean.estimate().value), range(mean.estimate(), show)]
    }
}

/// What each game made of the battle, and then what the battle's own author has guessed.
pub fn footnotes(tallies: &[&Tally]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (tally, translation) in
        tallies.iter().filter_map(|tally| Some((tally, tally.subject.translation.as_ref()?)))
    {
        let assumed = super::assumed_names(tally).len();
        let assumed = (assumed > 0 && tallies.len() > 1)
            .then(|| format!("It rests on {}.", counted(assumed, "assumed rule")));
        blocks.extend(of_translation(translation, assumed));
    }
    let record =
        tallies.first().and_then(|tally| tally.subject.translation.as_ref()).map(|it| &it.record);
    if let Some(HistoricalRecord { assumptions, .. }) =
        record.filter(|it| !it.assumptions.is_empty())
    {
        let mut reasons = indexmap::IndexSet::new();
        let new = assumptions.iter().filter(|it| reasons.insert(&it.reason));
        let lines = new.map(|it| format!("{}: {}", it.name, it.reason));
        blocks.extend([
            Block::Heading("Assumed in the battle itself".to_owned()),
            Block::List(lines.collect()),
        ]);
    }
    blocks
}

/// For each game: the notes that hold with every value, and then the rest.
pub fn varied_footnotes(tallies: &[Tally]) -> Vec<Block> {
    let all = Vec::from_iter(
        tallies
            .iter()
            .filter_map(|it| Some((&it.subject.varied, it.subject.translation.as_ref()?))),
    );
    let of_a_game = |all: &[(&Vec<(String, String)>, &Translation)]| {
        let notes = Vec::from_iter(all.iter().map(|(_, it)| Vec::from_iter(lines(it))));
        let is_usual = |note: &&String| notes.iter().all(|own| own.contains(note));
        let special = all.iter().zip(&notes).flat_map(|((varied, _), own)| {
            let values =
                join_words(varied.iter().map(|(name, value)| format!("{name} = {value}")), "and");
            own.iter()
                .filter(|note| !is_usual(note))
                .map(move |note| format!("With {values}: {note}"))
        });
        [
            heading(all[0].1),
            Block::List(notes[0].iter().filter(is_usual).cloned().chain(special).collect()),
        ]
    };
    all.chunk_by(|a, b| a.1.game == b.1.game).flat_map(of_a_game).collect()
}

fn heading(Translation { game, game_title, .. }: &Translation) -> Block {
    Block::Heading(format!("{game}: {game_title}"))
}

fn lines(
    Translation { scales, left_out, guessed, .. }: &Translation,
) -> impl Iterator<Item = String> {
    let left_out = left_out.iter().map(|note| format!("Left out. {note}"));
    [format!("It has {scales}.")]
        .into_iter()
        .chain(left_out)
        .chain(guessed.iter().map(|note| format!("Guessed. {note}")))
}

pub fn of_translation(translation: &Translation, more: Option<String>) -> [Block; 2] {
    [heading(translation), Block::List(lines(translation).chain(more).collect())]
}

/// What a game left out of a battle and guessed, for somebody who is about to play it or print it.
pub fn notes(translation: &Translation) -> String {
    document::text(&of_translation(translation, None), Ink::Plain).trim_start().to_owned() + "\n"
}

pub fn json(real: &RealTerms) -> Json {
    let Translation { game, scales, left_out, guessed, record, .. } = &real.translation;
    let names = || record.sides.iter().map(|side| side.name.clone());
    let mean = |mean: &Mean| {
        if mean.count() == 0 { Json::Null } else { estimate("mean", mean.estimate()) }
    };
    json!({
        "rules": game,
        "scales": scales,
        "men": names().zip(record.sides.iter().map(|side| side.mustered)).collect::<Json>(),
        "men_lost": names().zip(real.men_lost.iter().map(mean)).collect::<Json>(),
        "yards_advanced": names().zip(real.yards_advanced.iter().map(mean)).collect::<Json>(),
        "hours": mean(&real.hours),
        "left_out": left_out,
        "guessed": guessed,
        "history": {
            "victor": record.victor.map(|side| &record.sides[side].name),
            "men": names().zip(record.sides.iter().map(|side| side.men)).collect::<Json>(),
            "men_lost": names().zip(record.sides.iter().map(|side| side.lost)).collect::<Json>(),
            "hours": record.minutes as f64 / 60.0,
        },
    })
}
