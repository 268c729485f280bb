//! That a change at one of a scenario's spans moves just that thing when the scenario is deployed.
//! A sample of each bundled scenario's spans is tried; set `SPANS_TRIED` for more.

use enfilade_compiler::scenario_spans::{Clause, ExtentSpans, ScenarioSpans, ValueSpan};
use enfilade_compiler::{Inputs, Job, Rules, check, load};
use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::Point;
use enfilade_grammar::Span;
use enfilade_grammar::tree::{FileKind, Shape};
use enfilade_runtime::battle::{Scene, deploy};
use enfilade_values::dice::Generator;

use crate::bundled::{Texts, bundled};

/// A scenario's scene, and where each reinforcement is to arrive.
#[derive(Clone, Debug, PartialEq)]
struct Deployed {
    scene: Scene,
    arrivals: Vec<(usize, Option<Point>, Option<Hex>)>,
}

impl Deployed {
    /// Units may overlap or be off the map, since the order of battle is not inspected.
    fn of(rules: &Rules) -> Self {
        let checked =
            check(rules, Job { inputs: &Inputs::default(), query: None, everything: true });
        let program = checked.program.unwrap_or_else(|| panic!("{:?}", checked.diagnostics));
        let mustered = deploy(&program).unwrap().unwrap();
        let arrivals = mustered.arrivals.iter().map(|it| (it.piece, it.at, it.hex));
        Self { scene: mustered.scene, arrivals: arrivals.collect() }
    }

    /// Where `unit` stands or is to arrive, on a table and on hexes.
    fn place(&self, unit: usize) -> (Option<Point>, Option<Hex>) {
        let piece = &self.scene.pieces[unit];
        match self.arrivals.iter().find(|arrival| arrival.0 == unit) {
            Some(&(_, at, hex)) => (at, hex),
            None => (piece.footprint.map(|it| it.position), piece.hex.map(|it| it.0)),
        }
    }

    /// The facing of `unit`, if it stands anywhere.
    fn facing(&self, unit: usize) -> Option<i64> {
        let piece = &self.scene.pieces[unit];
        piece.footprint.map(|it| it.facing).or(piece.hex.map(|it| it.1))
    }

    /// All but the places and facings of `units`, and what follows from those.
    fn apart_from(&self, units: &[usize]) -> Self {
        let mut rest = self.clone();
        rest.arrivals.retain(|arrival| !units.contains(&arrival.0));
        for &unit in units {
            let piece = &mut rest.scene.pieces[unit];
            piece.footprint = None;
            piece.hex = None;
            piece.is_solid = false;
            piece.status.clear();
            piece.supposed_statuses.clear();
        }
        rest
    }
}

struct Scenario<'a> {
    name: &'a str,
    files: &'a [(String, String)],
    rules: Rules,
    spans: ScenarioSpans,
    deployed: Deployed,
}

fn texts(files: &[(String, String)]) -> Texts<'_> {
    Texts(files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect())
}

/// No bundled scenario has anything here, or facing this way.
const POINT: (&str, Point) = ("(123mm, 321mm)", Point { x: 123_000, y: 321_000 });
const ANGLE: (&str, i64) = ("300deg", 300_000);

impl<'a> Scenario<'a> {
    fn new(name: &'a str, files: &'a [(String, String)]) -> Self {
        let rules = load(&texts(files), Some(name));
        Self {
            name,
            files,
            spans: ScenarioSpans::of(&rules),
            deployed: Deployed::of(&rules),
            rules,
        }
    }

    /// The name and the text of the file of `span`, with `new` in its place.
    fn edited(&self, span: Span, new: &str) -> (&str, String) {
        let old = self.rules.files.slice(span);
        assert!(old == old.trim() && !old.contains("//"), "{}: `{old}` takes in layout", self.name);
        let file = self.rules.files.name(span.file);
        let mut text = self.rules.files.text(span.file).to_owned();
        text.replace_range(span.start..span.end, new);
        (file.trim_start_matches("bundled/").trim_end_matches(".rules"), text)
    }

    fn deployed_with(&self, span: Span, new: &str) -> Deployed {
        let (file, text) = self.edited(span, new);
        let mut texts = texts(self.files);
        texts.0.iter_mut().find(|(name, _)| *name == file).unwrap().1 = &text;
        Deployed::of(&load(&texts, Some(self.name)))
    }

    /// `None` if the unit has no line.
    fn deployed_with_clause(&self, clause: Clause, keyword: &str, new: &str) -> Option<Deployed> {
        match clause {
            Clause::Written(value) => Some(self.deployed_with(value.span, new)),
            Clause::Absent { insert_at } => {
                Some(self.deployed_with(insert_at, &format!(" {keyword} {new}")))
            }
            Clause::FromSpreadsheet { .. } => None,
        }
    }

    fn move_unit(&self, unit: usize) {
        let hex = self.deployed.scene.hexes.as_ref().map(|map| map.grid.last);
        let new = hex.map_or(POINT.0.to_owned(), |hex| hex.to_string());
        let Some(after) = self.deployed_with_clause(self.spans.units[unit].at, "at", &new) else {
            return;
        };
        let about = format!("{}, unit {unit}", self.name);
        assert_eq!(after.place(unit), (hex.is_none().then_some(POINT.1), hex), "{about}");
        assert!(
            self.deployed.facing(unit).is_none_or(|old| after.facing(unit) == Some(old)),
            "{about}"
        );
        // A command draws up those after it that have no place of their own.
        let has_none = |other: &usize| !matches!(self.spans.units[*other].at, Clause::Written(_));
        let moved =
            Vec::from_iter((unit + 1..self.spans.units.len()).filter(has_none).chain([unit]));
        assert!(after.apart_from(&moved) == self.deployed.apart_from(&moved), "{about}");
    }

    /// Those under it turn too, unless they or a nearer command have a `facing`.
    fn turn_unit(&self, unit: usize) {
        let units = &self.spans.units;
        let Some(after) = self.deployed_with_clause(units[unit].facing, "facing", ANGLE.0) else {
            return;
        };
        let parent = |&unit: &usize| self.deployed.scene.pieces[unit].parent;
        let leader = units[unit]
            .facing_from
            .or(matches!(units[unit].facing, Clause::Written(_)).then_some(unit));
        let follows = |&other: &usize| {
            let is_under = std::iter::successors(parent(&other), parent).any(|it| it == unit);
            let has_own = matches!(units[other].facing, Clause::Written(_));
            other == unit || is_under && !has_own && units[other].facing_from == leader
        };
        let turned: Vec<usize> = (0..units.len()).filter(follows).collect();
        let about = format!("{}, unit {unit}", self.name);
        for &one in &turned {
            assert_eq!(after.facing(one), self.deployed.facing(one).map(|_| ANGLE.1), "{about}");
            assert_eq!(after.place(one), self.deployed.place(one), "{about}");
        }
        assert!(after.apart_from(&turned) == self.deployed.apart_from(&turned), "{about}");
    }

    fn move_corner(&self, feature: usize, corner: usize) {
        let after = self.deployed_with(self.spans.features[feature].points[corner].span, POINT.0);
        let mut expected = self.deployed.clone();
        expected.scene.features[feature].points[corner] = POINT.1;
        assert!(after == expected, "{}, corner {corner} of feature {feature}", self.name);
    }

    fn hex_at(&self, value: &ValueSpan) -> Hex {
        Hex::parse(self.rules.files.slice(value.span)).unwrap()
    }

    /// One hex of a line goes a row further from the edge, or to the other side of its partner.
    fn move_hex(&self, feature: usize, point: usize) {
        let line = &self.spans.features[feature];
        let before = self.deployed.scene.hexes.as_ref().unwrap();
        let old = self.hex_at(&line.points[point]);
        let inward = |hex: Hex| Hex {
            row: hex.row + if hex.row == before.grid.last.row { -1 } else { 1 },
            ..hex
        };
        let new = match line.shape {
            Shape::Between => {
                let partner = self.hex_at(&line.points[point ^ 1]);
                let beside = [1, -1].map(|step| Hex { row: partner.row + step, ..partner });
                let is_new = |hex: &Hex| *hex != old && before.grid.hexes().any(|it| it == *hex);
                let Some(new) = beside.into_iter().find(is_new) else { return };
                new
            }
            _ => inward(old),
        };
        let mut after = self.deployed_with(line.points[point].span, &new.to_string());
        let about = format!("{}, hex {point} of line {feature}", self.name);
        let mut map = after.scene.hexes.replace(before.clone()).unwrap();
        assert!(after == self.deployed, "{about}");
        if let Some(place) = line.named_place {
            assert!(before.places[place].hexes.contains(&old), "{about}");
            assert!(map.places[place].hexes.contains(&new), "{about}");
            map.places[place] = before.places[place].clone();
        }
        assert!(map.places == before.places, "{about}");

        // Only this line's terrain may have moved, and whatever fills the hexes that are left.
        let fillers = self.spans.features.iter().filter(|it| it.shape == Shape::Elsewhere);
        let moved: Vec<&str> =
            fillers.chain([line]).map(|it| self.rules.files.slice(it.terrain)).collect();
        fn others<'a, T>(all: &'a [(T, String)], moved: &[&str]) -> Vec<&'a (T, String)> {
            all.iter().filter(|(_, terrain)| !moved.contains(&terrain.as_str())).collect()
        }
        assert!(others(&map.terrain, &moved) == others(&before.terrain, &moved), "{about}");
        assert!(others(&map.along, &moved) == others(&before.along, &moved), "{about}");
        assert!(others(&map.across, &moved) == others(&before.across, &moved), "{about}");
        let terrain = self.rules.files.slice(line.terrain);
        let mut sides = map.along.iter().chain(&map.across);
        let is_there = match line.shape {
            Shape::In => map.terrain.contains(&(new, terrain.to_owned())),
            _ => sides.any(|(hexes, laid)| laid == terrain && hexes.contains(&new)),
        };
        // A bank need not touch the stream at the inside of a bend.
        assert!(is_there || matches!(line.shape, Shape::Beside { .. }), "{about}");
    }

    fn resize(&self) {
        match self.spans.extent.unwrap() {
            ExtentSpans::Table { width, depth } => {
                let Point { x, y } = self.deployed.scene.table.unwrap();
                for (side, corner) in
                    [(width, Point { x: 9_000_000, y }), (depth, Point { x, y: 9_000_000 })]
                {
                    let mut expected = self.deployed.clone();
                    expected.scene.table = Some(corner);
                    assert!(self.deployed_with(side.span, "9000mm") == expected, "{}", self.name);
                }
            }
            ExtentSpans::Hexes { first, last } => {
                let grid = self.deployed.scene.hexes.as_ref().unwrap().grid;
                assert_eq!([self.hex_at(&first), self.hex_at(&last)], [grid.first, grid.last]);
                let after = self.deployed_with(last.span, "5050").scene;
                assert_eq!(after.hexes.unwrap().grid.last, Hex { column: 50, row: 50 });
                assert!(after.pieces == self.deployed.scene.pieces, "{}", self.name);
            }
        }
    }

    /// Changes up to `most` spans of each sort.
    fn try_spans(&self, most: usize) {
        let Self { spans, deployed, .. } = self;
        assert_eq!(spans.units.len(), deployed.scene.pieces.len(), "{}", self.name);
        let mut dice = Generator::new(1863, 0);
        let mut sample = |count: usize| {
            let mut left: Vec<usize> = (0..count).collect();
            Vec::from_iter((0..most.min(count)).map(|_| left.swap_remove(dice.below(left.len()))))
        };
        sample(spans.units.len()).into_iter().for_each(|unit| self.move_unit(unit));
        sample(spans.units.len()).into_iter().for_each(|unit| self.turn_unit(unit));
        let features = spans.features.iter().enumerate();
        let points =
            features.flat_map(|(at, it)| (0..it.points.len()).map(move |point| (at, point)));
        let points: Vec<_> = points.collect();
        for (feature, point) in sample(points.len()).into_iter().map(|at| points[at]) {
            match deployed.scene.hexes {
                Some(_) => self.move_hex(feature, point),
                None => self.move_corner(feature, point),
            }
        }
        self.resize();
    }
}

#[test]
fn a_change_at_a_span_of_a_bundled_scenario_moves_just_that_thing() {
    let most = std::env::var("SPANS_TRIED").map_or(4, |it| it.parse().unwrap());
    let files = bundled();
    let is_a_scenario = |name: &&String| {
        let rules = load(&texts(&files), Some(name));
        rules.header().is_some_and(|header| header.kind == FileKind::Scenario)
    };
    let names: Vec<_> = files.iter().map(|(name, _)| name).filter(is_a_scenario).collect();
    assert!(names.len() > 1);
    for name in names {
        Scenario::new(name, &files).try_spans(most);
    }
}

const GAME: &str = "ruleset game
sides blue, grey
enum Terrain { woods, road, creek, hill }
unit Command {}
unit Troops {
  men: Int = 100
  footprint 2in by 1in
}
";

const RAID: &str = r#"scenario raid of game
setting ford = (9in, 9in)
clock 4 turns
map table 36in by 2 * 12in {
  woods "The copse" area (0in, 0in), (4in, 0in), // by the mill
    (4in, 4in)
  road "The pike" line (0in, 9in), ford, (36in, 9in) width 1in
}
side blue {
  Command "Guards" facing east {
    Troops "First" (men: 200)   at (5in, 5in) // in front
    Command "Reserve" {
      Troops "Second" at ford facing south - 10deg
      Troops "Third" at (20in, 5in)
    }
  }
  late = Troops “Late” (men: 50) arrives turn 2 at (1in, 20in)
}
side grey {
  Troops "Picket" (men: 10) // not yet placed
  Troops
}
"#;

const DUSK: &str = r#"variant dusk of raid
amend map {
  replace woods "The copse" area (1in, 1in), (5in, 1in), (5in, 5in)
  add hill area (20in, 20in), (24in, 20in), (24in, 23in) before "The copse"
}
amend side blue {
  remove "First"
  replace Troops "Third" at (21in, 6in)
  add Troops "Fourth" before "Reserve"
}
"#;

const CROSSING: &str = r#"scenario crossing of game
clock 4 turns
map hexes 0101 to 0909 even columns down {
  woods "The forest" elsewhere
  hill in 0202, 0404 to 0505
  road "The pike" through 0103, 0903
  creek "The ford" between 0606 and 0607
  creek right of 0107, 0407
}
side blue {
  Troops "First" at 0303 facing 60deg
  Troops "Second" arrives turn 2 at 0101
  Troops "Third" arrives turn 3
}
"#;

fn with_examples() -> Vec<(String, String)> {
    let own = [("game", GAME), ("raid", RAID), ("dusk", DUSK), ("crossing", CROSSING)];
    own.into_iter().map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
}

#[test]
fn every_span_can_be_changed_on_a_table_under_a_variant_and_on_hexes() {
    let files = with_examples();
    for name in ["raid", "dusk", "crossing"] {
        Scenario::new(name, &files).try_spans(usize::MAX);
    }
}

#[test]
fn comments_and_layout_are_kept() {
    let files = with_examples();
    let raid = Scenario::new("raid", &files);
    let edited = |clause, new| match clause {
        Clause::Written(ValueSpan { span, .. }) | Clause::Absent { insert_at: span } => {
            raid.edited(span, new).1
        }
        Clause::FromSpreadsheet { .. } => panic!("it has no spreadsheet"),
    };
    let (first, picket) = (raid.spans.units[1], raid.spans.units[6]);
    assert_eq!(edited(first.at, "ford"), RAID.replace("(5in, 5in) //", "ford //"));
    assert_eq!(
        edited(first.facing, " facing west"),
        RAID.replace("5in) //", "5in) facing west //")
    );
    assert_eq!(edited(picket.at, " at ford"), RAID.replace("10) //", "10) at ford //"));
    let [_, y] = raid.spans.features[0].points[1].coordinates.unwrap();
    assert_eq!(raid.edited(y, "1in").1, RAID.replace("0in), //", "1in), //"));
}

#[test]
fn a_span_is_in_the_file_that_is_in_force_and_says_whether_it_is_computed() {
    let rules = load(&texts(&with_examples()), Some("dusk"));
    let spans = ScenarioSpans::of(&rules);
    let value = |it: &ValueSpan| {
        let file = rules.files.name(it.span.file).trim_start_matches("bundled/");
        let mark = if it.is_computed { " computed" } else { "" };
        format!("{file} {}{mark}", rules.files.slice(it.span))
    };
    let clause =
        |it: &Clause| if let Clause::Written(it) = it { value(it) } else { "-".to_owned() };
    let units = spans
        .units
        .iter()
        .map(|it| format!("{}; {}; {:?}", clause(&it.at), clause(&it.facing), it.facing_from));
    assert_eq!(
        Vec::from_iter(units.take(5)),
        [
            "-; raid.rules east; None",
            "-; -; Some(0)",
            "-; -; Some(0)",
            "raid.rules ford computed; raid.rules south - 10deg computed; None",
            "dusk.rules (21in, 6in); -; Some(0)",
        ]
    );
    assert_eq!(
        Vec::from_iter(spans.features.iter().map(|it| value(&it.points[1]))),
        ["dusk.rules (24in, 20in)", "dusk.rules (5in, 1in)", "raid.rules ford computed"]
    );
    assert_eq!(value(&spans.features[2].width.unwrap()), "raid.rules 1in");
    let Some(ExtentSpans::Table { width, depth }) = spans.extent else { panic!("it has no table") };
    assert_eq!([value(&width), value(&depth)], ["raid.rules 36in", "raid.rules 2 * 12in computed"]);
}

#[test]
fn a_unit_from_a_spreadsheet_can_be_placed_only_once_it_has_a_line() {
    let mut files = bundled();
    let (_, text) = files.iter_mut().find(|(name, _)| name == "mcphersons_woods").unwrap();
    let lines = text.lines().filter(|line| !line.contains("\"Hall's section\""));
    *text = Vec::from_iter(lines).join("\n").replace(" at (980yd, 370yd)", "");
    let rules = load(&texts(&files), Some("mcphersons_woods"));
    let units = ScenarioSpans::of(&rules).units;
    let unit = |title: &str| {
        units.iter().find(|it| rules.files.slice(it.heading).contains(title)).unwrap()
    };

    let Clause::FromSpreadsheet { path } = unit("Hall's section").at else {
        panic!("it has a line")
    };
    assert_eq!(rules.files.slice(path), "\"mcphersons_woods.csv\"");
    let Clause::Absent { insert_at } = unit("7th Wisconsin").at else { panic!("it has a place") };
    let before = &rules.files.text(insert_at.file)[..insert_at.start];
    assert!(before.ends_with("seventh_wisconsin = \"7th Wisconsin\""));
}
