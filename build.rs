fn main() {
    // `sqlx::migrate!` embeds this folder, and cannot tell Cargo of a new file in it.
    println!("cargo::rerun-if-changed=migrations");
}
