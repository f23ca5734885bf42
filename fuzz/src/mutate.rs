//! `mutate TARGET SEEDS ROUNDS [FIRST]` tries each file in the folder SEEDS, and then ROUNDS changed copies. Round
//! numbers decide the changes, so a fault shows again with its number as FIRST. It needs no instrumented build.

use std::process::ExitCode;
use std::{env, fs, panic};

use nativeops::math::random::Generator;
use nativeops_fuzz::{TARGETS, check};

/// A seed with a few bytes changed, often to small numbers or to the codes of extreme ones.
fn mutant(seeds: &[Vec<u8>], round: u64) -> Vec<u8> {
    let (generator, mut draws) = (Generator::from_seed(round as i64 + 1), 0..);
    let mut below = |limit: usize| (generator.long(draws.next().unwrap_or(0)) >> 8) as usize % limit.max(1);
    let mut data = seeds[below(seeds.len())].clone();
    for _ in 0..=below(3) {
        let at = below(data.len());
        match below(12) {
            _ if data.is_empty() => {}
            0 => data.truncate(at),
            1 => data.insert(at, below(4) as u8),
            2 => _ = data.remove(at),
            3..6 => data[at] = (below(6) as u8).wrapping_sub(1),
            6..9 => data[at] = 129 + below(15) as u8,
            _ => data[at] = below(256) as u8,
        }
    }
    data
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let number = |index: usize| arguments.get(index).map_or(0, |text| text.parse::<u64>().expect("a number"));
    let (_, target) = TARGETS.into_iter().find(|(name, _)| *name == arguments[0]).expect("the name of a target");
    let mut paths: Vec<_> = fs::read_dir(&arguments[1]).expect("a folder").flatten().map(|file| file.path()).collect();
    paths.sort();
    let seeds: Vec<_> = paths.iter().map(|path| fs::read(path).expect("a readable seed")).collect();

    let (mut accepted, mut faults) = (0, 0);
    let rounds = (number(3)..number(3) + number(2)).map(|round| (format!("round {round}"), mutant(&seeds, round)));
    for (name, data) in paths.iter().map(|path| path.display().to_string()).zip(seeds.clone()).chain(rounds) {
        match panic::catch_unwind(|| check(target, &data)) {
            Ok(was_accepted) => accepted += u64::from(was_accepted),
            Err(_) => {
                faults += 1;
                eprintln!("fault in {name}: {}", data.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
            }
        }
    }
    eprintln!("{accepted} accepted, {faults} faults");
    ExitCode::from(u8::from(faults > 0))
}
