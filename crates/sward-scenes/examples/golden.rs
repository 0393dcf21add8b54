//! Checks the golden digests, and prints the instruction sets on which it did.

fn main() {
    assert_eq!(sward_scenes::golden::mismatches(), Vec::<String>::new());
    println!("{:?}", sward::Simd::available());
}
