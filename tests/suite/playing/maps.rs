//! The map, in characters and on a page.

use super::*;

/// With `field.rules`: a scenario of `pickets` that holds `text`, and lasts one turn.
fn with_field(text: &str) -> Folder {
    let folder = Folder::with_examples();
    folder.write("field.rules", format!("scenario field of pickets\nclock 1 turns\n{text}\n"));
    folder
}

/// The rows of the first map that a person is shown after giving `answers`, without its box.
fn rows(folder: &Folder, answers: &str) -> Vec<String> {
    let screen = passes(folder.converse("play field --player south_army=human", answers));
    let last = screen.rsplit('┌').next().unwrap().lines();
    last.filter_map(|line| Some(line.strip_prefix('│')?.strip_suffix('│')?.to_owned())).collect()
}

/// On a table of 78in by 20in, a character is 1in wide and 2in tall.
#[test]
fn units_and_terrain_are_drawn_where_they_are() {
    let folder = with_field(
        "map table 78in by 20in {
          light_woods area (0in, 0in), (5in, 0in), (5in, 4in), (0in, 4in)
          stone_wall line (70.5in, 0in), (70.5in, 20in)
        }
        side north_army { Company (men: 100 men) at (12in, 16.5in) facing south }
        side south_army { Company (men: 100 men) at (41in, 8in) facing east }",
    );
    let rows = rows(&folder, "");
    let cells = |glyph: char| -> Vec<(usize, usize)> {
        let rows = rows.iter().enumerate();
        let all = rows.flat_map(|(row, line)| {
            line.chars().enumerate().map(move |(column, c)| (column, row, c))
        });
        all.filter(|cell| cell.2 == glyph).map(|(column, row, _)| (column, row)).collect()
    };
    assert_eq!(cells('A'), [(10, 1), (11, 1), (12, 1), (13, 1)]);
    assert_eq!(
        (cells('↓'), cells('a'), cells('→')),
        (vec![(12, 2)], vec![(40, 5), (40, 6)], vec![(41, 6)])
    );
    assert_eq!(cells('#'), (0..10).map(|row| (70, row)).collect::<Vec<_>>());
    assert_eq!(
        cells('%'),
        (8..10).flat_map(|row| (0..5).map(move |column| (column, row))).collect::<Vec<_>>()
    );
}

#[test]
fn units_that_share_a_cell_are_all_seen_and_a_close_up_leaves_out_the_rest() {
    let folder = with_field(
        "map table 780in by 200in {}
        side north_army { Company (men: 100 men) at (700in, 190in) facing north }
        side south_army {
          Company (men: 100 men) at (12in, 5in)
          Company (men: 100 men) at (16in, 5in)
          Officer at (14in, 5in)
        }",
    );
    let letters = |answers| {
        "Aabc".chars().filter(|&c| rows(&folder, answers).concat().contains(c)).collect::<String>()
    };
    assert_eq!((letters(""), letters("map b\n")), ("Aabc".to_owned(), "abc".to_owned()));
}

#[test]
fn a_battle_with_no_table_is_still_drawn_and_one_with_no_places_is_not() {
    let folder = with_field("side south_army { Company (men: 100 men) at (-50in, 900in) }");
    assert!(rows(&folder, "").concat().contains("aaaa"));
    let page = passes(folder.shell("play two_rounds --format html"));
    assert!(page.contains("Abel</span> rolls") && !page.contains("<figure"));
}

#[test]
fn a_page_stands_alone_with_a_map_for_each_turn() {
    let folder = Folder::with_examples();
    assert_eq!(passes(folder.shell("play mill_lane --seed 1 --player script -o battle.html")), "");
    let (page, turns) = (
        read(&folder, "battle.html"),
        json(&folder, "play mill_lane --seed 1 --player script")["turns"].as_u64().unwrap(),
    );
    assert_eq!(page.matches("<svg class=\"map\"").count() as u64, turns + 1);
    assert!(!page.contains("src=") && !page.contains("://") && !page.contains("NaN"));
    for opening in ["href=\"#", "url(#"] {
        for target in page.split(opening).skip(1).map(|rest| rest.split(['"', ')']).next().unwrap())
        {
            assert_eq!(page.matches(&format!("id=\"{target}\"")).count(), 1, "{target}");
        }
    }
    // An inch is 900 / 36 units. The Rangers' front is 4in wide, at (12in, 3in) of 20in.
    assert!(page.contains(r#"<path class="body" d="M250 425L350 425L350 450L250 450Z">"#));
    for look in ["woods shade-0", "woods shade-1", "road shade-0", "fence shade-0", "other shade-0"]
    {
        assert!(page.contains(&format!("\"terrain {look}\"")), "{look}");
    }
    assert!(page.contains(r#"fires on <span class="named red">Rangers</span>, which"#));
    assert!(page.contains("class=\"smoke\"") && page.contains("class=\"fallen blue\""));
}

#[test]
fn terrain_that_changes_is_drawn_again() {
    let dig = "amend sequence turn { add phase erupt {
        if turn_number() == 2 { lay_area(lava, [(0in, 0in), (2in, 0in), (0in, 2in)]) } } }";
    let page = passes(with_variant("mill_lane", dig).shell("play game --seed 1 --format html"));
    assert_eq!(
        (page.matches("<g id=\"ground-").count(), page.matches("#ground-1").count()),
        (2, 1)
    );
}

fn with_a_board() -> Folder {
    let folder = Folder::empty();
    folder.write(
        "game.rules",
        "ruleset game
        sides blue, red
        enum Terrain { woods, road, creek, bridge }
        unit Brigade {}
        sequence turn { phase march { move_to(units(Brigade)[1], 0402) } }",
    );
    folder.write(
        "board.rules",
        "scenario board of game
        clock 1 turns
        map hexes 0101 to 0803 even columns down {
          woods \"Dyer's Wood\" in 0101 to 0202
          road through 0103, 0203, 0303, 0403, 0503
          creek right of 0603, 0601
          bridge between 0602 and 0702
        }
        side blue { Brigade \"Minty\" at 0103 facing east
          Brigade \"Wilder\" at 0402 }
        side red { Brigade \"Law\" at 0801 facing west }",
    );
    folder
}

#[test]
fn a_hex_map_is_drawn_with_its_numbers_and_its_stacks() {
    let folder = with_a_board();
    snapshot("hexes", &passes(folder.shell("play board --seed 1")));
    let minty = &json(&folder, "play board")["units"][0];
    assert_eq!((minty["hex"].as_str(), minty["position"].is_null()), (Some("0402"), true));
    let page = passes(folder.shell("play board --format html"));
    let count = |text: &str| page.split("<ul").next().unwrap().matches(text).count();
    assert_eq!(
        ["terrain woods", "terrain road", "terrain water", "terrain crossing"].map(count),
        [2, 1, 1, 1]
    );
    assert_eq!([">0803<", ">0804<", "Dyer's Wood", "Minty in 0103"].map(count), [1, 0, 1, 1]);
}

#[test]
fn a_mark_never_passes_for_a_digit_of_a_hex() {
    let folder = Folder::empty();
    let game = "ruleset game\nsides blue\nunit Post {}\nclock 1 turns
        map hexes 0101 to 1109 even columns down {}
        side blue { Post at 0101 }
        neutral { Post at 0205, Post at 0905, Post at 0308 }
        decision wait() -> Bool { by blue, from [false, true] }
        sequence turn { phase pause { log \"{wait()}\" } }";
    let screen = passes(folder.write("game.rules", game).converse("play game --player human", ""));
    let rows = screen.lines().filter(|line| line.starts_with('│'));
    let words = rows.flat_map(|row| row.split(|glyph: char| !glyph.is_ascii_digit()));
    let numbers = Vec::from_iter(words.filter(|word| word.len() > 1));
    let is_a_hex = |word: &&str| word.len() == 4 && word[..2] <= *"11" && word[2..] <= *"09";
    assert!(numbers.len() > 90 && numbers.iter().all(is_a_hex), "{screen}");
}
