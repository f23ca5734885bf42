//! word2vec's two training ops. They give all of their inputs back, so a caller can pass those as the outputs.

use super::carry_over;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{Element, bf16, f16, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::embedding::{Example, Model};
use crate::ops::network::operands::{result_dtype, sizes};
use crate::ops::{Operation, Outlines, declare, like};

declare! {
    /// Trains word vectors on one example, or on a vector of them, and gives every input as it is afterwards. The nodes
    /// are rows of a tree, and negative ones padding; sigmoid and negatives are tables of that function and of rows to
    /// draw; and inferred is a vector to train instead. What is not used is empty.
    Skipgram "skipgram(word, positive, nodes, codes, syn0, syn1, syn1_neg, sigmoid, negatives, rate, seed, \
        inferred) -> inputs.." .overlap_safe() {
        /// How many negative rows are drawn.
        draws: usize = 0,
    }
    /// `skipgram` with the mean of the context's rows for the word's. labels is the number of labels that end a
    /// context, and locks is 1 for the rows that do not learn.
    Cbow "cbow(word, positive, context, nodes, codes, syn0, syn1, syn1_neg, sigmoid, negatives, rate, seed, labels, \
        locks, inferred) -> inputs.." .overlap_safe() {
        draws: usize = 0,
        /// If not, only the labels learn.
        train_words: bool = true,
    }
}

impl Operation for Skipgram {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        shapes(inputs, &SKIPGRAM)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        learn(inputs, &SKIPGRAM, &examples(inputs, &SKIPGRAM, self.draws, true)?, outputs)
    }
}

impl Operation for Cbow {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        shapes(inputs, &CBOW)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        learn(inputs, &CBOW, &examples(inputs, &CBOW, self.draws, self.train_words)?, outputs)
    }
}

/// Where an op has its inputs.
struct Places {
    /// The rows of syn0.
    context: usize,
    /// The tree's rows. Their codes follow, then syn0, syn1, syn1Neg, the two tables, the rate and the seed.
    tree: usize,
    /// The number of labels. The locks follow.
    labels: Option<usize>,
    /// The vector to infer, which is the last.
    inferred: usize,
}

const SKIPGRAM: Places = Places { context: 0, tree: 2, labels: None, inferred: 11 };
const CBOW: Places = Places { context: 2, tree: 3, labels: Some(12), inferred: 14 };
const POSITIVE: usize = 1;

impl Places {
    /// syn0, syn1, syn1Neg, the sigmoid's table and the vector to infer.
    fn tables<'a>(&self, arrays: &'a [Array]) -> [&'a Array; 5] {
        [self.tree + 2, self.tree + 3, self.tree + 4, self.tree + 5, self.inferred].map(|index| &arrays[index])
    }

    fn check_tables(&self, arrays: &[Array]) -> Result<()> {
        let tables @ [syn0, syn1, syn1_neg, sigmoid, inferred] = self.tables(arrays);
        let [_, width] = sizes(syn0, "syn0")?;
        for table in tables.into_iter().filter(|table| !table.is_empty()) {
            ensure!(table.dtype() == syn0.dtype(), DType, "syn0 is {syn0}, but another table {table}");
        }
        for (table, name) in [(syn1, "syn1"), (syn1_neg, "syn1Neg")] {
            let fits = table.is_empty() || matches!(table.shape(), &[_, size] if size == width);
            ensure!(fits, Shape, "{name} is {table}, but syn0 has rows of {width}");
        }
        let is_row = |array: &Array| !array.is_empty() && matches!(array.shape(), [_] | [1, _]);
        ensure!(is_row(sigmoid), Shape, "the sigmoid's table must be a vector, but is {sigmoid}");
        let fits = inferred.is_empty() || (is_row(inferred) && inferred.len() == width);
        ensure!(fits, Shape, "the vector to infer is {inferred}, but syn0 has rows of {width}");
        Ok(())
    }
}

fn shapes(inputs: &[Array], places: &Places) -> Result<Outlines> {
    result_dtype(&inputs[places.tree + 2], "syn0", inputs)?;
    places.check_tables(inputs)?;
    inputs.iter().map(|input| like(input, input.dtype())).collect()
}

fn learn(inputs: &[Array], places: &Places, examples: &[Example], outputs: &[Array]) -> Result<()> {
    places.check_tables(outputs)?;
    let tables = places.tables(outputs);
    with_dtype!([F32 f32, F64 f64, F16 f16, BF16 bf16], tables[0].dtype(), T => {
        carry_over(inputs, outputs)?;
        Model::<T>::new(tables).map(|mut model| model.learn(examples))
    })
}

/// An input with equally many values for each example.
struct Rows<T> {
    values: Vec<T>,
    width: usize,
    /// Whether all examples have the same row.
    shared: bool,
}

impl<T: Element> Rows<T> {
    fn read(inputs: &[Array], index: usize, examples: usize) -> Result<Self> {
        let (input, shared) = (&inputs[index], examples == 1 || inputs[index].len() <= 1);
        let fits = shared || input.shape()[0] == examples || input.shape() == [1, examples];
        ensure!(fits, Shape, "input {index} is {input}, but there are {examples} examples");
        let values = if input.is_empty() { Vec::new() } else { iter::to_vec(input)? };
        Ok(Self { width: values.len() / if shared { 1 } else { examples }, values, shared })
    }

    fn row(&self, example: usize) -> &[T] {
        &self.values[if self.shared { 0 } else { example * self.width }..][..self.width]
    }

    fn item(&self, example: usize, name: &str) -> Result<T> {
        let &[value] = self.row(example) else { fail!(Shape, "an example needs one {name}, not {}", self.width) };
        Ok(value)
    }
}

/// `index` as a row of `table`.
fn row_of(table: &Array, name: &str, index: i64) -> Result<usize> {
    let rows = if table.is_empty() { 0 } else { table.shape()[0] };
    ensure!((0..rows as i64).contains(&index), Argument, "index {index} is out of range for the {rows} rows of {name}");
    Ok(index as usize)
}

/// Reads and checks every example, so that no weight changes unless all are sound.
fn examples(inputs: &[Array], places: &Places, draws: usize, train_words: bool) -> Result<Vec<Example>> {
    let ([syn0, syn1, syn1_neg, _, inferred], context) = (places.tables(inputs), &inputs[places.context]);
    let is_batch = context.rank() > usize::from(places.labels.is_some());
    let count = if !is_batch {
        1
    } else if places.labels.is_some() {
        context.shape()[0]
    } else {
        context.len()
    };
    if count == 0 {
        return Ok(Vec::new());
    }
    let read = |index: usize| Rows::<i64>::read(inputs, index, count);
    let contexts = read(places.context)?;
    let (nodes, codes) = (read(places.tree)?, read(places.tree + 1)?);
    ensure!(nodes.width == codes.width, Shape, "{} tree rows have {} codes", nodes.width, codes.width);
    let (positives, seeds) = (read(POSITIVE)?, read(places.tree + 8)?);
    let rates = Rows::<f64>::read(inputs, places.tree + 7, count)?;
    let labels = places.labels.map(|index| Result::Ok((read(index)?, read(index + 1)?))).transpose()?;

    let mut examples = reserved(count)?;
    for number in 0..count {
        let mut example =
            Example { rate: rates.item(number, "rate")?, context: reserved(contexts.width)?, ..Example::default() };
        match &labels {
            None if inferred.is_empty() => {
                example.context.push((row_of(syn0, "syn0", contexts.item(number, "word")?)?, true))
            }
            None => {}
            Some((labels, locks)) => {
                let (context, locks) = (contexts.row(number), locks.row(number));
                let learners = if train_words { i64::MAX } else { labels.row(number).first().copied().unwrap_or(0) };
                for (place, &word) in context.iter().enumerate().filter(|(_, word)| **word >= 0) {
                    let learns = (context.len() - place) as i64 <= learners && locks.get(place) != Some(&1);
                    example.context.push((row_of(syn0, "syn0", word)?, learns));
                }
            }
        }
        example.nodes = reserved(nodes.width)?;
        for (&node, &code) in nodes.row(number).iter().zip(codes.row(number)).filter(|(node, _)| **node >= 0) {
            example.nodes.push((row_of(syn1, "syn1", node)?, 1.0 - code as f64));
        }
        if draws > 0 {
            let positive = row_of(syn1_neg, "syn1Neg", positives.item(number, "positive row")?)?;
            let sampler = Sampler { table: &inputs[places.tree + 6], rows: syn1_neg.shape()[0], signed: !is_batch };
            example.samples = sampler.draw(positive, draws, seeds.item(number, "seed")?)?;
        }
        examples.push(example);
    }
    Ok(examples)
}

/// Draws negative rows with a linear congruential generator.
struct Sampler<'a> {
    table: &'a Array,
    rows: usize,
    /// Whether the generator's state counts as signed.
    signed: bool,
}

impl Sampler<'_> {
    /// The positive row, and those of `draws` rows that differ from it, each with its label.
    fn draw(&self, positive: usize, draws: usize, mut state: i64) -> Result<Vec<(usize, f64)>> {
        ensure!(!self.table.is_empty(), Shape, "{draws} rows cannot be drawn from an empty table");
        let mut samples = reserved(draws + 1)?;
        samples.push((positive, 1.0));
        for _ in 0..draws {
            state = state.wrapping_mul(25_214_903_917).wrapping_add(11);
            let [high, all] =
                [16, 0].map(|shift| if self.signed { (state >> shift).unsigned_abs() } else { state as u64 >> shift });
            let listed = iter::element(self.table, high as usize % self.table.len())?;
            let row = match (0.0..self.rows as f64).contains(&listed) {
                true => listed as usize,
                false => (all as usize).checked_rem(self.rows - 1).map_or(0, |row| row + 1),
            };
            samples.extend((row != positive).then_some((row, 0.0)));
        }
        Ok(samples)
    }
}
