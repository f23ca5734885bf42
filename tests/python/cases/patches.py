import numpy as np

from abi import ALL
from layouts import sample
from named import Case, Refusal


def patches(size, stride, dilation, padding=((0, 0), (0, 0))):
    def expect(x):
        extent = (np.array(size) - 1) * dilation + 1
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, [(0, 0), *padding, (0, 0)]), extent, (1, 2))
        windows = np.moveaxis(windows[:, :: stride[0], :: stride[1], :, :: dilation[0], :: dilation[1]], 3, -1)
        return windows.reshape(*windows.shape[:3], -1)

    return {"expect": expect, "ints": [*size, *stride, *dilation, int(np.any(padding))]}


CASES = [
    Case("extract_image_patches", [sample(2, 5, 7, 3)], **patches((2, 3), (2, 1), (1, 2)), dtypes=ALL),
    Case("extract_image_patches", [sample(1, 4, 3, 2)], **patches((3, 2), (1, 1), (1, 1), [(1, 1), (0, 1)])),
    Case(
        "extract_image_patches",
        [sample(1, 6, 4, 2)],
        **patches((5, 3), (1, 2), (1, 1), [(2, 2), (0, 1)]),
        stock="pads by one pixel",
    ),
    Refusal("extract_image_patches", [sample(1, 4, 4, 1)], "window of 5", ints=[3, 3, 1, 1, 2, 1, 0]),
    Refusal("extract_image_patches", [sample(1, 4, 4, 1)], "must be positive", ints=[3, 3, 0, 1, 1, 1, 0]),
]
