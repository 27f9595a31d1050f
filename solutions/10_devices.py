"""Model answers for chapter 10."""

import tensorlab as torch


def pick_device(want_gpu):
    """Wanting a GPU and having one must both hold. The CPU is always there."""
    return torch.device("cuda" if want_gpu and torch.cuda.is_available() else "cpu")


def predict_devices():
    """to returns the same tensor when nothing changes. A device is a type, with or without a number."""
    return {
        "x.device.type": "cpu",
        "x.get_device()": -1,
        "x.cpu() is x": True,
        "x.to(torch.float64) is x": False,
        "torch.device('cuda:1').type": "cuda",
        "torch.device('cuda').index": None,
    }


def move_batch(batch, target):
    """to returns the moved tensor, so its result is what goes into the new dict."""
    return {key: value.to(target) if torch.is_tensor(value) else value for key, value in batch.items()}


def add_positions(x):
    """The new tensor takes its device from the input, so the two are always together."""
    return x + torch.arange(x.shape[1], device=x.device)


def time_honestly(work, wait, clock, repeats):
    """The queue is empty at both readings, so exactly one job lies between them."""
    work()
    times = []
    for _ in range(repeats):
        wait()
        start = clock()
        work()
        wait()
        times.append(clock() - start)
    return min(times)


def break_even(sizes, cpu_ms, gpu_ms):
    """A running count of the GPU's defeats reaches its total at the last one. The wins after that count."""
    defeats = gpu_ms >= cpu_ms
    safe = sizes[(defeats.cumsum(0) == defeats.sum()) & ~defeats]
    return safe[0].item() if len(safe) else None


def copy_through_buffer(data):
    """Saving leaves the position at the end, and loading reads from the position, so seek(0) is needed."""
    import io

    buffer = io.BytesIO()
    torch.save(data, buffer)
    buffer.seek(0)
    return torch.load(buffer)


def save_row(table, row, file):
    """A clone has a storage of its own, which holds nothing but the row."""
    torch.save(table[row].clone(), file)


def load_checkpoint(data):
    """map_location redirects each tensor as it is read, before any GPU is asked for."""
    import io

    checkpoint = torch.load(io.BytesIO(data), map_location="cpu")
    return checkpoint["weights"], checkpoint.get("step", 0)


def replay_draws(state, n):
    """Save the present state, draw from the old one, and then put the present one back."""
    present = torch.get_rng_state()
    torch.set_rng_state(state)
    draws = torch.rand(n)
    torch.set_rng_state(present)
    return draws
