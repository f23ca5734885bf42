import nativeops as nd

doubled: nd.Array = nd.load("x.npy") * 2
nd.save("y.npy", nd.reduce("sum", doubled, axes=1))
print(nd.__file__)
