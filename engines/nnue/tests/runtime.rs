//! The runtime against a plain floating-point network, on a toy game with every kind of change.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use diarch_nnue::*;
use fastrand::Rng;

/// Pieces 0 and 1 are the anchors.
#[derive(Clone, Copy)]
struct Toy {
    squares: [Option<u8>; 64],
    mover: usize,
}

impl Inputs for Toy {
    const GEOMETRY: Geometry = Geometry {
        game: "toy",
        squares: 64,
        kinds: 2,
        pieces: 32,
        turn: 56,
        anchor: Anchor::Piece(0),
        hints: 5,
    };

    fn fingerprint(&self) -> u64 {
        std::hash::BuildHasher::hash_one(
            &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
            self.squares,
        )
    }

    fn mover(&self) -> usize {
        self.mover
    }

    fn occupied(&self) -> u64 {
        self.differences(&Self { squares: [None; 64], mover: 0 })
    }

    fn piece_on(&self, square: u8) -> u8 {
        self.squares[usize::from(square)].unwrap()
    }

    fn differences(&self, other: &Self) -> u64 {
        (0..64).map(|square| u64::from(self.squares[square] != other.squares[square]) << square).sum()
    }

    fn anchor(&self, side: usize) -> u8 {
        self.squares.iter().position(|&piece| piece == Some(side as u8)).unwrap() as u8
    }

    fn planes(&self) -> Planes {
        [self.occupied(); 16]
    }

    fn hints(planes: &Planes, mover: usize, visit: impl FnMut(usize)) {
        [mover, 2 + planes[0] as usize % 3].into_iter().for_each(visit);
    }

    fn reach(_: u8, square: u8, _: u64) -> u64 {
        0b1_1011_u64.rotate_left(square.into()).rotate_right(2) & 0xFF << (square & 56)
    }
}

impl Toy {
    fn random(random: &mut Rng) -> Self {
        let mut squares = std::array::from_fn(|place| match place {
            0 | 1 => Some(place as u8),
            2..32 => Some(random.u8(2..4)),
            _ => None,
        });
        random.shuffle(&mut squares);
        Self { squares, mover: 0 }
    }

    /// Moves up to two pieces, each perhaps onto another.
    fn successor(mut self, random: &mut Rng) -> Self {
        for _ in 0..random.u32(..3) {
            let from = random
                .choice((0..64).filter(|&from| self.squares[from].is_some()).collect::<Vec<_>>())
                .unwrap();
            let to = random.usize(..64);
            if self.squares[to].is_none_or(|victim| victim > 1) {
                self.squares[to] = self.squares[from].take();
            }
        }
        Self { mover: self.mover ^ 1, ..self }
    }
}

fn random_network(shape: Shape) -> Network {
    let mut random = Rng::with_seed(7);
    let mut network = Network::zeroed(shape).unwrap();
    cast_slice_mut::<_, i16>(&mut network.rows).fill_with(|| random.i16(-100..=100));
    cast_slice_mut::<_, i8>(&mut network.narrow_weights).fill_with(|| random.i8(-127..=127));
    cast_slice_mut::<_, f32>(&mut network.heads).fill_with(|| (random.f32() - 0.5) * 0.6);
    cast_slice_mut::<_, i16>(&mut network.hint_rows).fill_with(|| random.i16(-300..=300));
    network.heads.iter_mut().for_each(|head| head.narrow_scales.fill(0.002 / ACTIVE_ONE));
    network
}

fn bucketed_network() -> Arc<Network> {
    let buckets = std::array::from_fn(|place| (place % 3) as u8);
    Arc::new(random_network(Shape { geometry: Toy::GEOMETRY, width: 256, buckets, heads: 4, hints: 5 }))
}

/// The scores along a walk up and down a random tree, in which some positions go unevaluated.
struct Walk(Arc<Network>);

impl CpuTask for Walk {
    type Output = Vec<(Toy, i32)>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let mut random = Rng::with_seed(3);
        let mut evaluator = NetworkEvaluator::new(self.0, 12).unwrap();
        let (mut line, mut scores) = (vec![Toy::random(&mut random)], Vec::new());
        while scores.len() < 400 {
            line.truncate(random.usize(line.len().saturating_sub(3).max(1)..=line.len()).min(8));
            if random.u32(..40) == 0 {
                line = vec![Toy::random(&mut random)];
            }
            for _ in 0..random.u32(..4) {
                line.push(line[line.len() - 1].successor(&mut random));
            }
            scores.push((line[line.len() - 1], outlined!(cpu, evaluator.evaluate(cpu, &line))));
        }
        scores
    }
}

/// The network as its documentation describes it, from nothing and with no vector in sight.
fn plain_score(network: &Network, position: &Toy) -> f64 {
    let (shape, rows): (_, &[i16]) = (network.shape, cast_slice(&network.rows));
    let mut products = Vec::new();
    for side in [position.mover, position.mover ^ 1] {
        let anchor = usize::from(position.anchor(side));
        let seen = |square: usize| {
            let (file, rank) = (square % 8, square / 8);
            (if anchor % 8 > 3 { 7 - file } else { file }, if side == 1 { 7 - rank } else { rank })
        };
        let bucket = usize::from(shape.buckets[4 * seen(anchor).1 + seen(anchor).0]);
        let feature = |square| {
            let piece = usize::from(position.squares[square]?) ^ side;
            Some(256 * bucket + 64 * piece + 8 * seen(square).1 + seen(square).0)
        };
        let features: Vec<_> = (0..64).filter_map(feature).chain([shape.features()]).collect();
        let sum = |column: usize| {
            features.iter().map(|row| f64::from(rows[row * shape.width + column])).sum::<f64>()
        };
        for column in (0..shape.width).filter(|column| column % 128 < 64) {
            products
                .push((sum(column).clamp(0.0, 510.0) * sum(column + 64).clamp(0.0, 510.0) / 2048.0).round());
        }
    }
    let number = (position.occupied().count_ones() as usize - 1) * shape.heads / 32;
    let (head, groups) = (&network.heads[number], &network.narrow_weights[number * shape.width / 4..]);
    let dot = |values: &[f64], weight: &dyn Fn(usize) -> f32| {
        values.iter().enumerate().map(|(input, value)| value * f64::from(weight(input))).sum::<f64>()
    };
    let hints = [position.mover, 2 + position.occupied() as usize % 3];
    let hinted = |layer: usize, unit: usize| {
        let weight =
            |hint: usize| network.hint_rows[5 * number + hint][layer].get(unit).copied().unwrap_or(0);
        f64::from(weight(hints[0]) + weight(hints[1])) / 1024.0
    };
    let narrow_unit = |unit: usize| {
        let weight = |input: usize| f32::from(groups[input / 4][unit][input % 4]) * head.narrow_scales[unit];
        dot(&products, &weight) + f64::from(head.narrow_biases[unit]) + hinted(0, unit)
    };
    let narrow: Vec<_> = (0..NARROW).map(narrow_unit).collect();
    let inputs: Vec<_> = [1, 2]
        .iter()
        .flat_map(|&power| narrow.iter().map(move |sum| sum.powi(power).clamp(0.0, 1.0)))
        .collect();
    let wide_unit = |unit: usize| {
        dot(&inputs, &|input| head.wide_weights[input][unit])
            + f64::from(head.wide_biases[unit])
            + hinted(1, unit)
    };
    let wide: Vec<_> = (0..WIDE).map(|unit| wide_unit(unit).clamp(0.0, 1.0)).collect();
    let bias = f64::from(head.output_biases.iter().sum::<f32>());
    500.0
        * (dot(&wide, &|unit| head.output_weights[unit])
            + dot(&narrow, &|unit| head.skip_weights[unit])
            + bias)
}

#[test]
fn incremental_scores_equal_the_plain_networks() {
    let network = bucketed_network();
    let scores = Simd::available()[0].run(Walk(network.clone()));
    assert!(
        scores.iter().any(|(_, score)| (score - scores[0].1).abs() > 100),
        "the network tells positions apart"
    );
    for (position, score) in scores {
        let expected = plain_score(&network, &position);
        assert!((f64::from(score) - expected).abs() < 1.01, "{score} against {expected}");
    }
}

#[test]
fn every_kernel_gives_the_same_scores() {
    let scores =
        |simd: Simd| simd.run(Walk(bucketed_network())).iter().map(|(_, score)| *score).collect::<Vec<_>>();
    let available = Simd::available();
    let scalar = scores(available[available.len() - 1]);
    for simd in available {
        assert_eq!(scores(simd), scalar, "{}", simd.name());
    }
}

/// Its heads are empty, so its score comes from the linear terms and the narrow unit that skips the wide layer.
fn linked_teacher(has_links: bool) -> Arc<Network> {
    let (width, mut random) = (TEACHER_TILES * TILE, Rng::with_seed(5));
    let shape = Shape { geometry: Toy::GEOMETRY, width, buckets: [0; 32], heads: TEACHER_HEADS, hints: 0 };
    let mut links = Links::zeroed(16 * 64 * 8).unwrap();
    cast_slice_mut::<_, i8>(&mut links.rows).fill_with(|| random.i8(-20..=20));
    links.rows.iter_mut().for_each(|row| row.linear.fill_with(|| random.i32(-5000..=5000)));
    for (piece, other) in (0..16).map(|case| (case / 4, case % 4)) {
        let base = has_links.then_some(512 * (4 * piece + other) as u32);
        links.bases[piece][other] = [base, base.filter(|_| piece != other)];
    }
    links.offsets.fill(std::array::from_fn(|from| std::array::from_fn(|to| (8 * from + to % 8) as u16)));
    let heads = Pages::zeroed(TEACHER_HEADS).unwrap();
    let linear = Pages::zeroed(TEACHER_HEADS * shape.features()).unwrap();
    let teacher = Some(TeacherLayers { heads, linear, links: Some(links) });
    Arc::new(Network { teacher, ..random_network(shape) })
}

/// The score from an evaluator that has seen no other position.
struct FirstSight(Arc<Network>, Toy);

impl CpuTask for FirstSight {
    type Output = i32;

    fn run<C: Cpu>(self, cpu: C) -> i32 {
        outlined!(cpu, NetworkEvaluator::new(self.0, 1).unwrap().evaluate(cpu, &[self.1]))
    }
}

#[test]
fn a_teachers_links_count_and_owe_nothing_to_earlier_positions() {
    let (simd, linked, unlinked) = (Simd::available()[0], linked_teacher(true), linked_teacher(false));
    let mut differences = 0;
    for (position, score) in simd.run(Walk(linked.clone())) {
        assert_eq!(score, simd.run(FirstSight(linked.clone(), position)));
        differences += usize::from(score != simd.run(FirstSight(unlinked.clone(), position)));
    }
    assert!(differences > 350);
}

const TINY: Geometry =
    Geometry { game: "tiny", squares: 2, kinds: 1, pieces: 2, turn: 1, anchor: Anchor::HomeRow, hints: 0 };
const VERSION_1: &[u8] = include_bytes!("samples/version-1.nnue");

#[test]
fn a_version_1_file_opens_whole() {
    let expected = random_network(Shape { geometry: TINY, width: 128, buckets: [0; 32], heads: 1, hints: 0 });
    assert_eq!(Network::read(VERSION_1, TINY).unwrap().to_bytes(), expected.to_bytes());
}

#[test]
fn a_version_2_file_opens_whole() {
    let geometry = Geometry { hints: 3, ..TINY };
    let expected = random_network(Shape { geometry, width: 128, buckets: [0; 32], heads: 1, hints: 3 });
    let file = &include_bytes!("samples/version-2.nnue")[..];
    assert_eq!(Network::read(file, geometry).unwrap().to_bytes(), expected.to_bytes());
    assert!(Network::read(file, TINY).err().unwrap().to_string().contains("3 hints"));
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let refusal = |bytes: &[u8], geometry| Network::read(bytes, geometry).err().unwrap().to_string();
    let changed = |place: usize, byte| [&VERSION_1[..place], &[byte], &VERSION_1[place + 1..]].concat();
    assert!(refusal(b"", TINY).contains("not a diarch network"));
    assert!(refusal(&VERSION_1[..100], TINY).contains("cut short"));
    assert!(refusal(&VERSION_1[..VERSION_1.len() - 1], TINY).contains("cut short"));
    assert!(refusal(&[VERSION_1, b"x"].concat(), TINY).contains("damaged"));
    assert!(refusal(&changed(900, !VERSION_1[900]), TINY).contains("damaged"));
    assert!(refusal(&changed(8, 9), TINY).contains("version 9"));
    assert!(refusal(&changed(27, 1), TINY).contains("width"));
    assert!(refusal(&changed(32, 200), TINY).contains("buckets"));
    assert!(refusal(VERSION_1, Toy::GEOMETRY).contains("for tiny, not toy"));
}
