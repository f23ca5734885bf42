fn main() -> nativeops::Result<()> {
    (nativeops::NdArray::load("x.npy")? * 2)?.reduce("sum", &[1])?.save("y.npy")
}
