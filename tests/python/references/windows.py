"""Sliding windows in plain NumPy, for the cases of convolution and pooling."""

import dataclasses

import numpy as np

VALID, SAME, CAUSAL = range(3)


@dataclasses.dataclass
class Sliding:
    """Each field but the mode has a value for every spatial axis."""

    kernel: tuple
    stride: tuple
    padding: tuple
    dilation: tuple
    mode: int = VALID

    def ints(self):
        return [*self.kernel, *self.stride, *self.padding, *self.dilation, self.mode]

    def indices(self, sizes):
        """For each axis, the input under each [tap, output]."""
        for size, k, s, p, d in zip(sizes, self.kernel, self.stride, self.padding, self.dilation, strict=True):
            extent = (k - 1) * d + 1
            count = int((size + 2 * p - extent) / s) + 1 if self.mode == VALID else -(-size // s)
            before = [p, int(((count - 1) * s + extent - size) / 2), extent - 1][self.mode]
            yield np.arange(k)[:, None] * d + np.arange(count) * s - before

    def patches(self, x, fill=0):
        """[image, channel, *taps, *outputs] of channels-first `x`."""
        axes = len(self.kernel)
        padded = np.pad(x, [(0, 0)] * 2 + [(0, 1)] * axes, constant_values=fill)
        picks = []
        for axis, (size, index) in enumerate(zip(x.shape[2:], self.indices(x.shape[2:]), strict=True)):
            shape = np.ones(2 * axes, int)
            shape[[axis, axes + axis]] = index.shape
            picks.append(np.where((index >= 0) & (index < size), index, size).reshape(shape))
        return padded[(..., *picks)]

    def flat_patches(self, x, fill=0):
        """[image, channel, tap, *outputs]."""
        patches = self.patches(x, fill)
        return patches.reshape(*x.shape[:2], np.prod(self.kernel), *patches.shape[2 + len(self.kernel) :])

    def summed(self, patches, sizes):
        """The transpose of `patches`, for images of `sizes`."""
        shape = (*patches.shape[:2], *sizes)
        places = self.patches(np.arange(1, np.prod(shape) + 1).reshape(shape))
        return np.bincount(places.ravel(), patches.ravel(), np.prod(shape) + 1)[1:].reshape(shape)


def in_layout(array, channels_last):
    return np.moveaxis(array, 1, -1) if channels_last else array


def channels_first(array, channels_last):
    return np.moveaxis(array, -1, 1) if channels_last else array


# Between them: no padding, every mode, strides and dilations with and without a common factor, inputs that no window
# reaches, and windows that hold only padding.
PLANAR = [
    Sliding((3, 3), (1, 1), (1, 1), (1, 1)),
    Sliding((2, 2), (2, 2), (0, 0), (1, 1)),
    Sliding((2, 3), (3, 2), (2, 1), (2, 2)),
    Sliding((3, 2), (2, 1), (9, 9), (1, 3), SAME),
    Sliding((1, 1), (4, 4), (0, 0), (1, 1), SAME),
]
SOLID = [Sliding((2, 3, 2), (1, 2, 2), (1, 0, 1), (2, 1, 1)), Sliding((2, 2, 3), (2, 1, 2), (0, 0, 0), (1, 2, 1), SAME)]
# Windows that are wider than the images of the cases, by less than a stride.
OVERHANGING = [Sliding((8, 3), (2, 2), (0, 0), (1, 1)), Sliding((3, 4), (7, 9), (1, 0), (4, 3))]
OVERHANGING_SOLID = [Sliding((5, 2, 4), (2, 1, 3), (0, 0, 0), (1, 1, 1))]
