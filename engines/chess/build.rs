//! Picks the network to embed.

/// The shipped network, unless `DIARCH_EVALFILE` gives the full path of another.
fn main() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let given = Some(variable("DIARCH_EVALFILE")).filter(|path| !path.is_empty());
    let path = given.unwrap_or(variable("CARGO_MANIFEST_DIR") + "/network.nnue");
    println!("cargo::rerun-if-env-changed=DIARCH_EVALFILE");
    println!("cargo::rustc-env=NETWORK_FILE={path}");
}
