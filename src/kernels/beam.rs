//! Prefix beam search, which decodes a network trained with connectionist temporal classification.
//! Probabilities are logarithms throughout.

use std::collections::HashMap;

use super::ctc::{IMPOSSIBLE, log_add};
use crate::buffer::reserved;
use crate::error::{Result, error};

/// The labels of a prefix but the last, as an index into [`Search::prefixes`], and the last.
type Prefix = (usize, usize);

/// The prefix without labels, which is number 0.
const EMPTY: Prefix = (usize::MAX, usize::MAX);

#[derive(Clone, Copy)]
struct Beam {
    prefix: usize,
    /// The probabilities of the paths that spell the prefix and end in a blank, in its last label, and in either.
    blank: f64,
    label: f64,
    total: f64,
}

/// The likeliest prefixes after some time steps.
pub struct Search {
    width: usize,
    blank: usize,
    /// Every prefix that has been in the beam, and the number of each.
    prefixes: Vec<Prefix>,
    numbers: HashMap<Prefix, usize>,
    /// Likeliest first.
    beams: Vec<Beam>,
}

impl Search {
    /// A search that keeps `width` prefixes.
    pub fn new(width: usize, blank: usize) -> Self {
        let start = Beam { prefix: 0, blank: 0.0, label: IMPOSSIBLE, total: 0.0 };
        Self { width, blank, prefixes: vec![EMPTY], numbers: HashMap::new(), beams: vec![start] }
    }

    /// Takes a time step with the probability of each class.
    pub fn step(&mut self, scores: &[f64]) -> Result<()> {
        let classes = scores.len();
        // For each beam and class, the probability of growing by that label; at the blank, of staying as it is.
        let mut candidates = reserved(self.beams.len() * classes)?;
        let mut stays = reserved(self.beams.len())?;
        for beam in &self.beams {
            let last = self.prefixes[beam.prefix].1;
            // A label counts twice only with a blank between.
            let grown = (0..classes).map(|class| scores[class] + if class == last { beam.blank } else { beam.total });
            candidates.extend(grown.zip(candidates.len()..));
            let label = scores.get(last).map_or(IMPOSSIBLE, |score| beam.label + score);
            stays.push(Beam { blank: beam.total + scores[self.blank], label, ..*beam });
        }
        // A prefix that stays may also be what a shorter one grows into.
        let mut places = HashMap::new();
        places.try_reserve(stays.len()).map_err(|_| error!(Memory, "no memory for {} prefixes", stays.len()))?;
        places.extend(self.beams.iter().enumerate().map(|(place, beam)| (beam.prefix, place)));
        for (place, stay) in stays.iter_mut().enumerate() {
            let (parent, last) = self.prefixes[stay.prefix];
            if let Some(parent) = places.get(&parent) {
                stay.label =
                    log_add(stay.label, std::mem::replace(&mut candidates[parent * classes + last].0, IMPOSSIBLE));
            }
            stay.total = log_add(stay.blank, stay.label);
            candidates[place * classes + self.blank].0 = stay.total;
        }

        candidates.retain(|&(total, _)| total > IMPOSSIBLE);
        let likelier = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if candidates.len() > self.width {
            candidates.select_nth_unstable_by(self.width, likelier);
            candidates.truncate(self.width);
        }
        candidates.sort_unstable_by(likelier);

        let kept = candidates.len();
        let room = self.prefixes.try_reserve(kept).and_then(|()| self.numbers.try_reserve(kept));
        room.map_err(|_| error!(Memory, "no memory for {kept} more prefixes"))?;
        self.beams = reserved(kept)?;
        for (total, number) in candidates {
            let beam = match (stays[number / classes], number % classes) {
                (stay, class) if class == self.blank => stay,
                (from, class) => {
                    Beam { prefix: self.number((from.prefix, class)), blank: IMPOSSIBLE, label: total, total }
                }
            };
            self.beams.push(beam);
        }
        Ok(())
    }

    fn number(&mut self, prefix: Prefix) -> usize {
        *self.numbers.entry(prefix).or_insert_with(|| {
            self.prefixes.push(prefix);
            self.prefixes.len() - 1
        })
    }

    /// The probability and the labels of each prefix, likeliest first.
    pub fn results(&self) -> impl Iterator<Item = Result<(f64, Vec<usize>)>> {
        self.beams.iter().map(|beam| {
            let ancestry = std::iter::successors(Some(self.prefixes[beam.prefix]), |&(parent, _)| {
                self.prefixes.get(parent).copied()
            });
            let backwards = ancestry.take_while(|&prefix| prefix != EMPTY).map(|(_, label)| label);
            let mut labels = reserved(backwards.clone().count())?;
            labels.extend(backwards);
            labels.reverse();
            Ok((beam.total, labels))
        })
    }
}
