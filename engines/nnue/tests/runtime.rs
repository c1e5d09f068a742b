//! The runtime against a plain floating-point network, on a toy game with every kind of change.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use diarch_nnue::*;
use fastrand::Rng;

/// Pieces 0 and 1 are the kings.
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
        bucket_rule: BucketRule::King(0),
        hints: 5,
        threat_sets: &[NEIGHBOURS],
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

    fn bucket_key(&self, side: usize) -> u8 {
        self.squares.iter().position(|&piece| piece == Some(side as u8)).unwrap() as u8
    }

    fn planes(&self) -> Planes {
        [self.occupied(); 16]
    }

    fn hints(planes: &Planes, mover: usize, visit: impl FnMut(usize)) {
        [mover, 2 + planes[0] as usize % 3].into_iter().for_each(visit);
    }

    fn threats_not_in(&self, other: Option<&Self>, _: bool, visit: impl FnMut(Threat)) {
        let old = other.map(Self::neighbours).unwrap_or_default();
        self.neighbours().into_iter().filter(|threat| !old.contains(threat)).for_each(visit);
    }
}

/// The row of a piece and its neighbour, unless that is a king, by their sides, `from` and the direction.
fn neighbour_row(Threat { attacker, from, victim, to }: Threat) -> Option<usize> {
    let base = usize::from(2 * attacker + victim % 2);
    (victim > 1).then_some(128 * base + 2 * usize::from(from) + usize::from(to > from))
}

const NEIGHBOURS: ThreatSet = ThreatSet {
    name: "neighbours",
    id: 7,
    rows: 8 * 128,
    has_kings: true,
    index: || {
        let mut index = ThreatIndex::empty();
        index.rows = 8 * 128;
        for attacker in 0..4 {
            for victim in 2..4 {
                index.bases[attacker][victim] =
                    [0, 1].map(|up| 128 * (2 * attacker + victim % 2) as u32 + up);
            }
            index.offsets[attacker] = std::array::from_fn(|from| [2 * from as u16; 64]);
        }
        index
    },
};

impl Toy {
    /// Each piece threatens those beside it on its rank.
    fn neighbours(&self) -> Vec<Threat> {
        let pairs =
            (0..64_u8).filter(|left| left % 8 < 7).flat_map(|left| [(left, left + 1), (left + 1, left)]);
        let on = |square: u8| self.squares[usize::from(square)];
        pairs
            .filter_map(|(from, to)| Some(Threat { attacker: on(from)?, from, victim: on(to)?, to }))
            .collect()
    }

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
    cast_slice_mut::<_, i8>(&mut network.l1_weights).fill_with(|| random.i8(-127..=127));
    cast_slice_mut::<_, f32>(&mut network.stacks).fill_with(|| (random.f32() - 0.5) * 0.6);
    cast_slice_mut::<_, i16>(&mut network.hint_rows).fill_with(|| random.i16(-300..=300));
    cast_slice_mut::<_, i8>(&mut network.threat_rows).fill_with(|| random.i8(-40..=40));
    network.stacks.iter_mut().for_each(|stack| stack.l1_scales.fill(0.002 / PRODUCT_ONE));
    network
}

fn bucketed_network(threats: Option<&'static ThreatSet>) -> Arc<Network> {
    let buckets = std::array::from_fn(|place| (place % 3) as u8);
    Arc::new(random_network(Shape {
        geometry: Toy::GEOMETRY,
        width: 256,
        buckets,
        stacks: 4,
        hints: 5,
        threats,
    }))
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
        let king = usize::from(position.bucket_key(side));
        let seen = |square: usize| {
            let (file, rank) = (square % 8, square / 8);
            (if king % 8 > 3 { 7 - file } else { file }, if side == 1 { 7 - rank } else { rank })
        };
        let bucket = usize::from(shape.buckets[4 * seen(king).1 + seen(king).0]);
        let feature = |square| {
            let piece = usize::from(position.squares[square]?) ^ side;
            Some(256 * bucket + 64 * piece + 8 * seen(square).1 + seen(square).0)
        };
        let features: Vec<_> = (0..64).filter_map(feature).chain([shape.features()]).collect();
        let threat_row = |Threat { attacker, from, victim, to }| {
            let [from, to] =
                [from, to].map(|square| seen(square.into())).map(|(file, rank)| (8 * rank + file) as u8);
            let turned = Threat { attacker: attacker ^ side as u8, from, victim: victim ^ side as u8, to };
            shape.threats.and(neighbour_row(turned))
        };
        let threats: Vec<_> = position.neighbours().into_iter().filter_map(threat_row).collect();
        let threat_rows: &[i8] = cast_slice(&network.threat_rows);
        let sum = |column: usize| {
            features.iter().map(|row| f64::from(rows[row * shape.width + column])).sum::<f64>()
                + threats
                    .iter()
                    .map(|row| 2.0 * f64::from(threat_rows[row * shape.width + column]))
                    .sum::<f64>()
        };
        for column in (0..shape.width).filter(|column| column % 128 < 64) {
            products
                .push((sum(column).clamp(0.0, 510.0) * sum(column + 64).clamp(0.0, 510.0) / 2048.0).round());
        }
    }
    let number = (position.occupied().count_ones() as usize - 1) * shape.stacks / 32;
    let (stack, groups) = (&network.stacks[number], &network.l1_weights[number * shape.width / 4..]);
    let dot = |values: &[f64], weight: &dyn Fn(usize) -> f32| {
        values.iter().enumerate().map(|(input, value)| value * f64::from(weight(input))).sum::<f64>()
    };
    let hints = [position.mover, 2 + position.occupied() as usize % 3];
    let hinted = |layer: usize, unit: usize| {
        let weight =
            |hint: usize| network.hint_rows[5 * number + hint][layer].get(unit).copied().unwrap_or(0);
        f64::from(weight(hints[0]) + weight(hints[1])) / 1024.0
    };
    let l1_unit = |unit: usize| {
        let weight = |input: usize| f32::from(groups[input / 4][unit][input % 4]) * stack.l1_scales[unit];
        dot(&products, &weight) + f64::from(stack.l1_biases[unit]) + hinted(0, unit)
    };
    let l1: Vec<_> = (0..L1).map(l1_unit).collect();
    let inputs: Vec<_> =
        [1, 2].iter().flat_map(|&power| l1.iter().map(move |sum| sum.powi(power).clamp(0.0, 1.0))).collect();
    let l2_unit = |unit: usize| {
        dot(&inputs, &|input| stack.l2_weights[input][unit])
            + f64::from(stack.l2_biases[unit])
            + hinted(1, unit)
    };
    let l2: Vec<_> = (0..L2).map(|unit| l2_unit(unit).clamp(0.0, 1.0)).collect();
    let bias = f64::from(stack.output_biases.iter().sum::<f32>());
    500.0 * (dot(&l2, &|unit| stack.output_weights[unit]) + dot(&l1, &|unit| stack.skip_weights[unit]) + bias)
}

#[test]
fn incremental_scores_equal_the_plain_networks() {
    check_against_plain_scores(bucketed_network(None));
    check_against_plain_scores(bucketed_network(Some(&NEIGHBOURS)));
}

fn check_against_plain_scores(network: Arc<Network>) {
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
    let scores = |simd: Simd| {
        simd.run(Walk(bucketed_network(Some(&NEIGHBOURS))))
            .iter()
            .map(|(_, score)| *score)
            .collect::<Vec<_>>()
    };
    let available = Simd::available();
    let scalar = scores(available[available.len() - 1]);
    for simd in available {
        assert_eq!(scores(simd), scalar, "{}", simd.name());
    }
}

struct MoveBits {
    word: u64,
    mask: u64,
}

impl CpuTask for MoveBits {
    type Output = [u64; 2];

    fn run<C: Cpu>(self, cpu: C) -> [u64; 2] {
        outlined!(cpu, [cpu.extract_bits(self.word, self.mask), cpu.deposit_bits(self.word, self.mask)])
    }
}

#[test]
fn every_kernel_extracts_and_deposits_bits_as_a_plain_loop_does() {
    let mut random = Rng::with_seed(7);
    for mask in [0, 1, 1 << 63, u64::MAX].into_iter().chain((0..200).map(|_| random.u64(..))) {
        let (word, mut expected) = (Rng::with_seed(mask).u64(..), [0; 2]);
        for (packed, spread) in (0..64).filter(|place| mask >> place & 1 == 1).enumerate() {
            expected[0] |= (word >> spread & 1) << packed;
            expected[1] |= (word >> packed & 1) << spread;
        }
        for simd in Simd::available() {
            assert_eq!(simd.run(MoveBits { word, mask }), expected, "{} {mask:x}", simd.name());
        }
    }
}

const TINY: Geometry = Geometry {
    game: "tiny",
    squares: 2,
    kinds: 1,
    pieces: 2,
    turn: 1,
    bucket_rule: BucketRule::BackRow,
    hints: 0,
    threat_sets: &[],
};
const VERSION_1: &[u8] = include_bytes!("samples/version-1.nnue");

#[test]
fn a_version_1_file_opens_whole() {
    let expected = random_network(Shape::plain(TINY, 128));
    assert_eq!(Network::read(VERSION_1, TINY).unwrap().to_bytes(), expected.to_bytes());
}

#[test]
fn a_version_2_file_opens_whole() {
    let geometry = Geometry { hints: 3, ..TINY };
    let expected = random_network(Shape { hints: 3, ..Shape::plain(geometry, 128) });
    let file = &include_bytes!("samples/version-2.nnue")[..];
    assert_eq!(Network::read(file, geometry).unwrap().to_bytes(), expected.to_bytes());
    assert!(Network::read(file, TINY).err().unwrap().to_string().contains("3 hints"));
}

#[test]
fn a_version_3_file_opens_whole() {
    const TWO_ROWS: ThreatSet = ThreatSet { rows: 2, index: ThreatIndex::empty, ..NEIGHBOURS };
    let geometry = Geometry { threat_sets: &[TWO_ROWS], ..TINY };
    let expected = random_network(Shape { threats: Some(&TWO_ROWS), ..Shape::plain(geometry, 128) });
    let file = &include_bytes!("samples/version-3.nnue")[..];
    assert_eq!(Network::read(file, geometry).unwrap().to_bytes(), expected.to_bytes());
    assert!(Network::read(file, TINY).err().unwrap().to_string().contains("threat inputs of set 7"));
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
