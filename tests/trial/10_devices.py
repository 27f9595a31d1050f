"""Model-written answers for chapter 10 that lie close to the line between right and wrong."""

import io

import tensorlab as torch


def move_batch__wrong_anything_with_to(batch, target):
    """A model is not a tensor."""
    return {key: value.to(target) if hasattr(value, "to") else value for key, value in batch.items()}


def move_batch__wrong_same_dict(batch, target):
    """The dict should be new."""
    return {key: v.to(target) if torch.is_tensor(v) else v for key, v in batch.items()} if batch else batch


def add_positions__right_with_device(x):
    """New tensors go where x is."""
    with torch.device(x.device):
        return x + torch.arange(x.shape[1])


def add_positions__wrong_default_device(x):
    """x may be elsewhere."""
    return x + torch.arange(x.shape[1], device=torch.get_default_device())


def add_positions__wrong_after_the_block(x):
    """The tensor is made outside the block."""
    with x.device:
        y = x.clone()
    return y + torch.arange(x.shape[1])


def time_honestly__wrong_sentinel(work, wait, clock, repeats):
    """A job may take longer."""
    work()
    best = 1000.0
    for _ in range(repeats):
        wait()
        start = clock()
        work()
        wait()
        best = min(best, clock() - start)
    return best


def break_even__wrong_walks_back(sizes, cpu_ms, gpu_ms):
    """It loops from the largest size down."""
    at = len(sizes)
    while at and gpu_ms[at - 1] < cpu_ms[at - 1]:
        at -= 1
    return sizes[at].item() if at < len(sizes) else None


def break_even__wrong_falsy(sizes, cpu_ms, gpu_ms):
    """A size may be 0."""
    safe = sizes[(gpu_ms < cpu_ms).flip(0).long().cumprod(0).flip(0) == 1]
    return (safe[0].item() or None) if len(safe) else None


def save_row__wrong_float32(table, row, file):
    """The row keeps its dtype."""
    torch.save(torch.tensor(table[row].tolist(), dtype=torch.float32), file)


def load_checkpoint__wrong_float32(data):
    """The weights keep their dtype."""
    saved = torch.load(io.BytesIO(data), map_location="cpu")
    return saved["weights"].float(), saved.get("step", 0)
