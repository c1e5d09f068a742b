use fastrand::Rng;

use super::*;
use crate::arena::statistics::expected_score;

fn league(results: &[([usize; 2], [u64; 3])]) -> League {
    let mut league = League::default();
    results.iter().for_each(|&(players, results)| league.add(players, results));
    league
}

/// Each player with its rounded Elo, and `?` after one that is only a bound.
fn listing(ratings: &Ratings) -> String {
    let entry =
        |it: &Rating| format!("{}:{}{}", it.player, it.elo.round() as i32, it.margin.map_or("?", |_| ""));
    ratings.list.iter().map(entry).collect::<Vec<_>>().join(" ")
}

const SCORES_76: [u64; 3] = [24, 0, 76];

#[test]
fn a_chain_of_wins_adds_up() {
    let chain = league(&[([0, 1], SCORES_76), ([1, 2], SCORES_76), ([2, 3], SCORES_76)]);
    let ratings = Ratings::fit(&chain, &[]);
    assert_eq!(listing(&ratings), "0:300 1:100 2:-100 3:-300");
    assert_eq!(ratings.advantage, None, "the stronger player always moved first");
    assert_eq!(listing(&Ratings::fit(&chain, &[(3, 90_000.0)])), "0:90601 1:90400 2:90200 3:90000");
    let mut chain = chain;
    (0..3).for_each(|player| chain.add([player + 1, player], [76, 0, 24]));
    assert_eq!(listing(&Ratings::fit(&chain, &[(0, 2900.0), (2, 2000.0)])), "0:2900 1:2450 2:2000 3:1800");
}

#[test]
fn the_first_movers_advantage_is_told_from_strength() {
    let ratings = Ratings::fit(&league(&[([0, 1], [2400, 0, 7600]), ([1, 0], [500, 0, 500])]), &[(1, 0.0)]);
    assert_eq!((listing(&ratings).as_str(), ratings.advantage.unwrap().0.round()), ("0:100 1:0", 100.0));
}

#[test]
fn two_players_get_the_margin_of_a_match() {
    // A match gives 40.70 ± 30.43 for these results, and an LOS of 99.6%.
    let ratings = Ratings::fit(&league(&[([0, 1], [96, 111, 136])]), &[(1, 0.0)]);
    let Rating { elo, margin, los, .. } = ratings.list[0];
    assert!((elo - 40.70).abs() < 0.01 && (margin.unwrap() - 30.43).abs() < 0.2, "{elo} {margin:?}");
    assert!((los.unwrap() - 0.996).abs() < 0.001);
}

#[test]
fn one_sided_results_give_bounds_and_move_nobody_else() {
    let results = [([0, 1], SCORES_76), ([2, 0], [0, 0, 5]), ([1, 3], [0, 0, 1]), ([4, 5], [1, 1, 1])];
    let ratings = Ratings::fit(&league(&results), &[]);
    assert_eq!(listing(&ratings), "2:482? 0:100 1:-100 3:-291? 4:0 5:0");
    assert_eq!(ratings.list.iter().map(|it| it.group).collect::<Vec<_>>(), [1, 1, 1, 1, 2, 2]);
    let has_los: Vec<_> = ratings.list.iter().map(|it| it.los.is_some()).collect();
    assert_eq!(has_los, [false, true, false, false, true, false]);
}

#[test]
fn the_margins_cover_the_truth_95_times_in_100() {
    let (mut rng, mut covered, mut all) = (Rng::with_seed(1), 0, 0);
    for drawishness in [0.0, 0.4, 0.8].repeat(100) {
        let (truth, mut league) = ([(); 12].map(|()| 500.0 * rng.f64()), League::default());
        for _ in 0..1000 {
            let first = rng.usize(..12);
            let second = (first + rng.usize(1..4)) % 12;
            let score = expected_score(truth[first] - truth[second] + 30.0);
            let (draw, luck) = (2.0 * drawishness * score.min(1.0 - score), rng.f64());
            let mut results = [0; 3];
            results[usize::from(luck < score + draw / 2.0) + usize::from(luck < score - draw / 2.0)] = 1;
            league.add([first, second], results);
        }
        let mean = truth.iter().sum::<f64>() / 12.0;
        for Rating { player, elo, margin, .. } in Ratings::fit(&league, &[]).list {
            covered += u32::from((elo - (truth[player] - mean)).abs() <= margin.unwrap());
            all += 1;
        }
    }
    let share = f64::from(covered) / f64::from(all);
    assert!((0.93..0.97).contains(&share), "{share}");
}

#[test]
fn no_results_give_nonsense() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..2000 {
        let mut league = League::default();
        for _ in 0..rng.usize(..12) {
            let first = rng.usize(..6);
            let results = [(); 3].map(|()| rng.u64(..2) * 10_u64.pow(rng.u32(..5)));
            league.add([first, (first + rng.usize(1..6)) % 6], results);
        }
        let anchors: Vec<_> =
            (0..rng.usize(..3).min(league.players)).map(|it| (it, 3000.0 * rng.f64())).collect();
        for rating in Ratings::fit(&league, &anchors).list {
            let figures = [Some(rating.elo), rating.margin, rating.los];
            assert!(
                figures.into_iter().flatten().all(f64::is_finite) && rating.elo.abs() < 2e4,
                "{rating:?}"
            );
        }
    }
}
