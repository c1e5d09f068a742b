//! A network's shape, from and to the flags of `train fit`.

use anyhow::{Context, Result, bail};
use diarch_nnue::{BucketRule, Geometry, Shape};

/// A network has either threats or the game's hints.
pub fn shape_of(
    geometry: Geometry,
    [width, buckets, stacks]: [usize; 3],
    threats: Option<&str>,
) -> Result<Shape> {
    let find = |name| {
        let set = geometry.threat_sets.iter().find(|set| set.name == name);
        set.with_context(|| {
            format!("--threats is {name}, but {} has {:?}", geometry.game, geometry.threat_sets)
        })
    };
    let threats = threats.map(find).transpose()?;
    let hints = if threats.is_some() { 0 } else { geometry.hints };
    Ok(Shape {
        geometry,
        width,
        buckets: bucket_layout(geometry.bucket_rule, buckets)?,
        stacks,
        hints,
        threats,
    })
}

pub fn flags_of(shape: &Shape) -> String {
    let threats = shape.threats.map(|set| format!(" --threats {}", set.name)).unwrap_or_default();
    format!("--width {} --buckets {} --heads {}{threats}", shape.width, shape.bucket_count(), shape.stacks)
}

/// The input bucket for each key.
fn bucket_layout(rule: BucketRule, count: usize) -> Result<[u8; 32]> {
    // A king's keys go by rank and then file, over its own half of the board.
    let near_ranks: &[u8] = match (rule, count) {
        (_, 1) => &[],
        (BucketRule::King(_), 4) => &[0, 0, 1, 1, 2, 2, 2, 2],
        (BucketRule::King(_), 8) => &[0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6],
        (BucketRule::King(_), 16) => {
            &[0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 14, 14, 14, 14]
        }
        (BucketRule::King(_), other) => bail!("--buckets is {other}, not 1, 4, 8 or 16"),
        (BucketRule::BackRow, 2) => &[0; 16],
        (BucketRule::BackRow, 32) => return Ok(std::array::from_fn(|key| key as u8)),
        (BucketRule::BackRow, other) => bail!("--buckets is {other}, not 1, 2 or 32"),
    };
    Ok(std::array::from_fn(|key| near_ranks.get(key).copied().unwrap_or(count as u8 - 1)))
}
