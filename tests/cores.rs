//! Counts the tasks that each layer of ResNet-50, MobileNetV2, an encoder and an LSTM gives more threads than a test
//! machine has. With `--nocapture` it prints each layer's efficiency, also by the time that its tasks took.

#![cfg(all(debug_assertions, target_arch = "x86_64"))]

use nativeops::runtime::rehearsal::{Chain, Rehearsal, rehearse};
use nativeops::{DType, NdArray, Op, set_threads};

const THREADS: usize = 16;
const LEAST_EFFICIENCY: f64 = 0.7;
/// Below this cost, about 0.1 ms on one core, a layer's phases are too short to be worth waking every thread.
const LIGHT: f64 = 1e6;
/// From this cost on, about 2 ms, a layer has to have work for nearly all of 64 threads.
const HEAVY: f64 = 2e7;

struct Layer {
    op: &'static str,
    shapes: Vec<Vec<usize>>,
    ints: Vec<i64>,
    floats: Vec<f64>,
    bools: Vec<bool>,
}

fn layer(op: &'static str, shapes: &[&[usize]], ints: &[i64]) -> Layer {
    let shapes = shapes.iter().map(|shape| shape.to_vec()).collect();
    Layer { op, shapes, ints: ints.to_vec(), floats: vec![1e-5], bools: Vec::new() }
}

impl Layer {
    fn rehearse(&self, threads: usize) -> Rehearsal {
        set_threads(threads).unwrap();
        let filled = |shape: &Vec<usize>| NdArray::new(&vec![0.01f32; shape.iter().product()], shape).unwrap();
        let inputs: Vec<_> = self.shapes.iter().map(filled).collect();
        let op = Op::named(self.op).ints(&self.ints).floats(&self.floats).bools(&self.bools);
        let run = || assert_eq!(op.run(&inputs.iter().collect::<Vec<_>>()).unwrap().dtype(), DType::F32);
        (0..3).map(|_| rehearse(run)).min_by(|a, b| a.timed.span.total_cmp(&b.timed.span)).unwrap()
    }
}

/// A convolution of one image, its gradients, and the layers that follow it. A depthwise one has no `filters`.
fn block([channels, side, kernel, stride]: [usize; 4], filters: Option<usize>) -> [Layer; 5] {
    let (outputs, [k, s]) = (filters.unwrap_or(channels), [kernel, stride].map(|size| size as i64));
    let (x, y) = (&[1, channels, side, side], &[1, outputs, side / stride, side / stride]);
    let (weights, ints) = (&[filters.unwrap_or(1), channels, kernel, kernel], &[k, k, s, s, 0, 0, 1, 1, 1, 0, 1]);
    let [forward, backward] =
        if filters.is_some() { ["conv2d", "conv2d_bp"] } else { ["depthwise_conv2d", "depthwise_conv2d_bp"] };
    let each = &[outputs];
    [
        layer(forward, &[x, weights], ints),
        layer(backward, &[x, weights, y], ints),
        layer("batchnorm", &[y, each, each, each, each], &[1, 1, 1]),
        layer("batchnorm_bp", &[y, each, each, each, each, y], &[1, 1, 1]),
        layer("relu", &[y], &[]),
    ]
}

fn resnet() -> Vec<Layer> {
    let mut layers = Vec::from(block([3, 224, 7, 2], Some(64)));
    layers.push(layer("maxpool2d", &[&[1, 64, 112, 112]], &[3, 3, 2, 2, 0, 0, 1, 1, 1, 0, 0]));
    for (width, side) in [(64, 56), (128, 28), (256, 14), (512, 7)] {
        layers.extend(block([4 * width, side, 1, 1], Some(width)));
        layers.extend(block([width, side, 3, 1], Some(width)));
        layers.extend(block([width, side, 1, 1], Some(4 * width)));
        if width > 64 {
            layers.extend(block([width, 2 * side, 3, 2], Some(width)));
            layers.extend(block([2 * width, 2 * side, 1, 2], Some(4 * width)));
        }
    }
    layers
}

fn mobilenet() -> Vec<Layer> {
    let mut layers = Vec::from(block([3, 224, 3, 2], Some(32)));
    for (width, side, stride) in [(16, 112, 2), (24, 56, 1), (32, 28, 2), (64, 14, 1), (96, 14, 2), (160, 7, 1)] {
        layers.extend(block([width, side, 1, 1], Some(6 * width)));
        layers.extend(block([6 * width, side, 3, stride], None));
        layers.extend(block([6 * width, side, 1, 1], Some(width)));
    }
    layers
}

fn encoder() -> Vec<Layer> {
    let (tokens, heads, scores, wide) = (&[128, 384], &[12, 128, 32], &[12, 128, 128], &[128, 1536]);
    let product =
        |a: &[usize], b: &[usize], ints: &[i64]| Layer { floats: Vec::new(), ..layer("matmul", &[a, b], ints) };
    vec![
        product(tokens, &[384, 384], &[]),
        product(tokens, &[384, 1536], &[]),
        product(wide, &[1536, 384], &[]),
        product(wide, &[384, 1536], &[0, 1]),
        product(tokens, wide, &[1, 0]),
        product(heads, heads, &[0, 1]),
        product(scores, heads, &[]),
        layer("softmax", &[scores], &[2]),
        layer("softmax_bp", &[scores, scores], &[2]),
        layer("layer_norm", &[tokens, &[384], &[384]], &[1]),
        layer("layer_norm_bp", &[tokens, &[384], &[384], tokens], &[1]),
        layer("sigmoid", &[wide], &[]),
        layer("add", &[wide, &[1536]], &[]),
        layer("reduce_sum", &[&[512, 1536]], &[0]),
    ]
}

fn lstm() -> Vec<Layer> {
    let bools = vec![true, false, false, false, false, true, false, false];
    let with_options = |layer| Layer { floats: vec![0.0], bools: bools.clone(), ..layer };
    let (weights, bias, ints) = (&[512, 2048], &[2048], &[0, 0, 2, 0, 0]);
    let [one, many] = [1, 32].map(|examples| [50, examples, 512]);
    vec![
        with_options(layer("lstmLayer", &[&one, weights, weights, bias], ints)),
        with_options(layer("lstmLayer", &[&many, weights, weights, bias], ints)),
        with_options(layer("lstmLayer_bp", &[&many, weights, weights, bias, &many], ints)),
    ]
}

#[test]
fn each_layer_keeps_many_threads_busy() {
    // The cut follows the width of the registers, and every test machine has these.
    // SAFETY: this is the only test of its process, and nothing has read the environment or started a thread yet.
    unsafe { std::env::set_var("NATIVEOPS_SIMD", "avx2") };
    let mut short = Vec::new();
    for (name, layers) in [("ResNet", resnet()), ("MobileNet", mobilenet()), ("encoder", encoder()), ("LSTM", lstm())] {
        let mut total = Chain::default();
        for layer in layers {
            let [few, many, most] = [2, THREADS, 64].map(|threads| layer.rehearse(threads));
            // What a finer cut adds, such as packing a factor again, is no useful work.
            let counted = Chain { work: few.counted.work.min(many.counted.work), ..many.counted };
            let timed = efficiency(Chain { work: few.timed.work, ..many.timed });
            let (cost, tasks, share) = (counted.work, most.most_tasks, efficiency(counted));
            let line = format!(
                "{} {:?}: cost {cost:.1e}, counted {share:.2}, timed {timed:.2} of {:.0} µs, {tasks} tasks for 64",
                layer.op,
                &layer.shapes[..layer.shapes.len().min(2)],
                1e6 * few.timed.work,
            );
            println!("{line}");
            if cost >= LIGHT && share < LEAST_EFFICIENCY || cost >= HEAVY && tasks < 52 {
                short.push(line);
            }
            total = Chain { work: total.work + counted.work, span: total.span + counted.span };
        }
        println!("{name}: counted {:.2}", efficiency(total));
        assert!(total.work > HEAVY && efficiency(total) >= LEAST_EFFICIENCY, "{name}: {total:?}");
    }
    assert!(short.is_empty(), "{}", short.join("\n"));
}

fn efficiency(chain: Chain) -> f64 {
    chain.work / (THREADS as f64 * chain.span)
}
