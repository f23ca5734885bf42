//! No pass changes an answer: random graphs give the same outputs with any of them as with none.

use nativeops::array::Array;
use nativeops::graph::passes::{ALL, Pass};
use nativeops::graph::{Graph, Model, Port, Report, Scope, Source, Term, rule};
use nativeops::math::random::Generator;
use nativeops::ops::activation::softmax::Softmax;
use nativeops::ops::elementwise::activation::{RELU, Sigmoid};
use nativeops::ops::elementwise::arithmetic::{Pow, Sqrt};
use nativeops::ops::elementwise::comparison::GreaterThan;
use nativeops::ops::elementwise::selection::{Maximum, Minimum};
use nativeops::ops::elementwise::transcendental::{Erf, Tanh};
use nativeops::ops::linalg::quantised::{IntegerMatmul, QuantiseToBytes};
use nativeops::ops::network::recurrent::lstm::Lstm;
use nativeops::ops::network::spatial::convolution::Conv;
use nativeops::ops::reduction::MEAN;
use nativeops::{DType, Result, iter};

const GRAPHS: i64 = 300;

struct Dice(Generator, i64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.1 += 1;
        (self.0.long(self.1) >> 8) as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn number(&mut self) -> f32 {
        self.below(2001) as f32 / 1000.0 - 1.0
    }

    fn weights<'a>(&mut self, scope: Scope<'a>, shape: &[usize], fan: usize) -> Result<Term<'a>> {
        scope.table(shape, |_| self.number() / (fan as f32).sqrt())
    }
}

fn layer_norm(x: Term<'_>) -> Result<Term<'_>> {
    let centred = (x - x.reduce(MEAN, &[-1], true)?)?;
    centred / (centred.zip(&Pow::FORMULA, 2.0)?.reduce(MEAN, &[-1], true)? + 0.01)?.map(&Sqrt::FORMULA)?
}

fn attention<'a>(dice: &mut Dice, [q, k, v]: [Term<'a>; 3]) -> Result<Term<'a>> {
    let tokens = q.size(1)?;
    let mut scores = (q.matmul(k.move_axis(-1, -2)?)? / 8.0)?;
    for _ in 0..dice.below(3) {
        let shape = dice.pick(&[[1, tokens], [tokens, tokens]]);
        let mask = dice.weights(q.scope, &shape, 1)?;
        scores = match dice.below(3) {
            0 => scores + mask,
            1 => scores * 0.5,
            _ => scores.when(mask.zip(&GreaterThan::FORMULA, -0.5)?, -20.0),
        }?;
    }
    scores.op(Softmax::default(), &[])?.matmul(v)
}

fn convolution<'a>(dice: &mut Dice, x: Term<'a>) -> Result<Term<'a>> {
    let [examples, tokens, width] = x.sizes()?;
    let (side, groups) = (dice.pick(&[1, 3]), dice.pick(&[1, 1, 2, width]));
    let image = x.move_axis(2, 1)?.reshape(&[examples, width, 2, tokens / 2])?;
    let weights = dice.weights(x.scope, &[width, width / groups, side, side], width / groups * side * side)?;
    let op = Conv { groups, padding: [side as i64 / 2][..].into(), ..Conv::default() };
    let scaled = (image.op(op, &[Some(weights)])? * dice.weights(x.scope, &[width, 1, 1], 1)?)?;
    scaled.reshape(&[examples, width, tokens])?.move_axis(1, 2)
}

/// Only the input is quantised: after any rounding, a value could fall on the other side of a level.
fn quantised<'a>(dice: &mut Dice, x: Term<'a>) -> Result<Term<'a>> {
    let (parts, width) = (x.scope.apply(QuantiseToBytes {}, &[Some(x)])?, x.size(2)?);
    let weights = x.scope.table(&[width, width], |_| (dice.number() * 127.0) as i8)?;
    parts[0].op(IntegerMatmul {}, &[Some(weights), Some(parts[2])])?.cast(DType::F32)? * (parts[1] * 0.002)?
}

/// One more value like `x`, from that and the `earlier` ones.
fn grown<'a>(dice: &mut Dice, x: Term<'a>, earlier: &[Term<'a>]) -> Result<Term<'a>> {
    let (scope, other, width) = (x.scope, dice.pick(earlier), x.size(2)?);
    match dice.below(18) {
        0..3 => x.matmul(dice.weights(scope, &[width, width], width)?),
        3 => x + dice.weights(scope, &[width], 1)?,
        4 => dice.weights(scope, &[width], 1)? - x,
        5 => x * dice.weights(scope, &[x.size(1)?, 1], 1)?,
        6 => x + other,
        7 => x * other.map(&Tanh::FORMULA)?,
        8 => x.zip(dice.pick(&[&RELU::FORMULA, &Maximum::FORMULA, &Minimum::FORMULA]), f64::from(dice.number())),
        9 => (x * 0.5)? * ((x / std::f64::consts::SQRT_2)?.map(&Erf::FORMULA)? + 1.0)?,
        10 => x * (x * dice.pick(&[1.0, 1.702, 1.1]))?.map(&Sigmoid::FORMULA)?,
        11 => layer_norm(x),
        12 => (layer_norm(x)? * dice.weights(scope, &[width], 1)?)? + dice.weights(scope, &[width], 1)?,
        13 => {
            let values = dice.pick(earlier);
            attention(dice, [x, other, values])
        }
        14 => convolution(dice, x),
        15 => x.move_axis(1, 2)?.reshape(&x.shape())?.flip(dice.below(3) as i64),
        16 => scope.concat(&[x.narrow(2, 1, width - 1)?, other.narrow(2, 0, 1)?], 2),
        _ => {
            let weights = [(); 2].map(|()| dice.weights(scope, &[width, 4 * width], width).ok());
            x.op(Lstm::default(), &weights)
        }
    }
}

fn model(seed: i64, passes: &'static [Pass]) -> Model {
    let rule = rule(move |_, inputs| {
        let (dice, x) = (&mut Dice(Generator::from_seed(seed), 1000), inputs[0].unwrap());
        let mut values = vec![if dice.below(8) == 0 { quantised(dice, x)? } else { x }];
        for _ in 0..3 + dice.below(12) {
            let x = if dice.below(5) == 0 { dice.pick(&values) } else { values[values.len() - 1] };
            values.push(grown(dice, x, &values)?);
        }
        Ok(vec![values.last().copied(), Some(dice.pick(&values))])
    });
    let node = Source { name: "all".into(), rule, inputs: vec![Some(0)], outputs: vec![Some(1), Some(2)] };
    let graph = Graph::new(Default::default(), &[node], [vec![0], vec![1, 2]], |_| Ok(())).unwrap();
    let port = || Port { name: "value".into(), dtype: None, shape: None, is_optional: false };
    Model::new(graph, vec![port()], vec![port(), port()]).with_passes(passes)
}

fn input(seed: i64) -> [Option<Array>; 1] {
    let dice = &mut Dice(Generator::from_seed(-seed), 0);
    let shape = [dice.pick(&[1, 2, 3]), dice.pick(&[2, 6, 14, 50]), dice.pick(&[2, 8, 20, 32, 80])];
    let values: Vec<_> = (0..shape.iter().product()).map(|_| dice.number()).collect();
    [Some(Array::from_slice(&values, &shape).unwrap())]
}

fn outputs(model: &Model, input: &[Option<Array>]) -> Vec<f32> {
    model.run(input).unwrap().iter().flat_map(|output| iter::to_vec::<f32>(output).unwrap()).collect()
}

#[test]
fn each_pass_keeps_the_answers_and_changes_some_plan() {
    let mut changed = vec![false; ALL.len()];
    for seed in 1..=GRAPHS {
        let (input, plain) = (input(seed), model(seed, &[]));
        let (expected, mut before) = (outputs(&plain, &input), plain.profile(&input).unwrap().report(Report::Plan));
        let tolerance = 1e-4 * expected.iter().fold(1f32, |most, value| most.max(value.abs()));
        for (index, pass) in ALL.iter().enumerate() {
            let models = [&ALL[..=index], &ALL[index..=index], &ALL[index..]].map(|passes| model(seed, passes));
            for found in models.iter().map(|model| outputs(model, &input)) {
                let is_near = |(found, expected): (&f32, &f32)| (found - expected).abs() <= tolerance;
                assert!(found.len() == expected.len(), "graph {seed} with {}", pass.name);
                assert!(found.iter().zip(&expected).all(is_near), "graph {seed} with {}", pass.name);
            }
            let after = models[0].profile(&input).unwrap().report(Report::Plan);
            changed[index] |= std::mem::replace(&mut before, after) != before;
        }
    }
    let idle: Vec<_> = ALL.iter().zip(changed).filter(|&(_, changed)| !changed).map(|(pass, _)| pass.name).collect();
    assert!(idle.is_empty(), "no graph has tried {idle:?}");
}

#[test]
fn threads_that_share_a_model_get_the_same_bits() {
    for seed in 1..=20 {
        let (shared, expected) = (model(seed, ALL), (1..6).map(|k| outputs(&model(seed, ALL), &input(k))));
        let expected: Vec<_> = expected.collect();
        std::thread::scope(|scope| {
            for thread in 0..4 {
                let (shared, expected) = (&shared, &expected);
                scope.spawn(move || {
                    for k in (thread..thread + 10).map(|k| k % 5) {
                        assert_eq!(outputs(shared, &input(k as i64 + 1)), expected[k]);
                    }
                });
            }
        });
    }
}
