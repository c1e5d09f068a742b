//! Picks the network to embed. The shipped one is unpacked now, so that start-up does not wait for that.

use std::env::var;
use std::error::Error;
use std::fs::File;

use flate2::read::GzDecoder;

const SHIPPED: &str = "network.nnue.gz";

fn unpack_shipped() -> Result<String, Box<dyn Error>> {
    let path = var("OUT_DIR")? + "/network.nnue";
    std::io::copy(&mut GzDecoder::new(File::open(SHIPPED)?), &mut File::create(&path)?)?;
    Ok(path)
}

/// `DIARCH_EVALFILE` may give the full path of another network.
fn main() -> Result<(), Box<dyn Error>> {
    let path = match var("DIARCH_EVALFILE") {
        Ok(given) if !given.is_empty() => given,
        _ => unpack_shipped().map_err(|error| format!("{SHIPPED}: {error}"))?,
    };
    println!("cargo::rerun-if-changed={SHIPPED}");
    println!("cargo::rerun-if-env-changed=DIARCH_EVALFILE");
    println!("cargo::rustc-env=NETWORK_FILE={path}");
    Ok(())
}
