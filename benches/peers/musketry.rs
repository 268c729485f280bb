//! `firefight(10, 10, 14in)` of musketry.rules in plain Rust. The compiler sees the arguments, as
//! Enfilade's does, and may fold the table away.
//! usage: musketry FIGHTS

#![allow(dead_code, reason = "the rules have more cases than this fight uses")]

mod generator;

use generator::Generator;

const HITS_PER_PIECE: i64 = 12;

#[derive(Clone, Copy)]
enum Weapon {
    Rifle,
    Musket,
}

#[derive(Clone, Copy)]
enum Cover {
    Open,
    Fence,
    StoneWall,
}

fn stick(weapon: Weapon, inches: i64) -> Option<i64> {
    match (weapon, inches) {
        (Weapon::Rifle, ..=9) => Some(7),
        (Weapon::Rifle, 10..=18) => Some(5),
        (Weapon::Rifle, 19..=27) => Some(2),
        (Weapon::Musket, ..=6) => Some(5),
        (Weapon::Musket, 7..=12) => Some(1),
        _ => None,
    }
}

fn deductions(dice: &mut Generator, cover: Cover, smoke: i64) -> i64 {
    let for_cover = match cover {
        Cover::Open => 0,
        Cover::Fence => -1,
        Cover::StoneWall => -dice.roll(3),
    };
    for_cover - smoke
}

fn volley(dice: &mut Generator, pieces: i64, weapon: Weapon, inches: i64, cover: Cover) -> i64 {
    let Some(need) = stick(weapon, inches) else { return 0 };
    let adjusted = need + deductions(dice, cover, 0);
    (0..pieces).map(|_| i64::from(dice.roll(10) <= adjusted)).sum()
}

fn first_wins(dice: &mut Generator, pieces: [i64; 2], inches: i64) -> bool {
    let pieces_left = |hits_left: i64| (hits_left + HITS_PER_PIECE - 1) / HITS_PER_PIECE;
    let [mut a, mut b] = pieces.map(|pieces| pieces * HITS_PER_PIECE);
    while a > 0 && b > 0 {
        let on_b = volley(dice, pieces_left(a), Weapon::Rifle, inches, Cover::Open);
        a -= volley(dice, pieces_left(b), Weapon::Rifle, inches, Cover::Open);
        b -= on_b;
    }
    a > 0
}

fn main() {
    let fights: u32 = std::env::args().nth(1).and_then(|n| n.parse().ok()).expect("FIGHTS");
    let mut dice = Generator::new();
    let wins = (0..fights).filter(|_| first_wins(&mut dice, [10, 10], 14)).count();
    println!("{}", wins as f64 / f64::from(fights));
}
