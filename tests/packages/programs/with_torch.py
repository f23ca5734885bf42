"""Shares memory with PyTorch in both directions."""

import gc

import torch

import nativeops as nd

NAMES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64", "complex64"]
for name in NAMES:
    tensor = torch.arange(24).reshape(2, 3, 4).to(getattr(torch, name)).permute(2, 0, 1)[1:, :, ::2]
    ours = nd.asarray(tensor)
    back = torch.from_dlpack(ours)
    assert (ours.dtype, ours.tolist()) == (name, tensor.tolist())
    assert (back.dtype, back.data_ptr(), back.stride()) == (tensor.dtype, tensor.data_ptr(), tensor.stride())
    ours[0] = 0
    assert not tensor[0].any() and tensor[1].all()

theirs, ours = torch.from_dlpack(nd.exp(torch.zeros(1000))), nd.from_dlpack(torch.ones(1000))
gc.collect()
assert theirs.sum() == 1000 and nd.sum(ours).item() == 1000 and nd.stats().live_bytes == 4000
del theirs
assert nd.stats().live_bytes == 0
print("shared")
