"""pytorch.py epochs COUNT | stop liang | stop small | product ROWS INNER COLUMNS

Mult-VAE on ml-1m, in CPU seconds. `epochs` times Liang's network's steps alone. `stop` holds a fifth
of the training users out, trains until their NDCG stops rising, and keeps the best epoch: with
Liang's network, or with the size and settings of our default. It neither searches for β nor refits.
"""

import copy
import json
import statistics
import sys
import time

import data
import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

MOST_EPOCHS = 200
LEAST_GAIN = 1.003
SETTINGS = {
    "liang": {"hidden": 600, "latent": 200, "batch": 500, "rate": 0.001, "dropout": 0.5, "ramp": 200_000, "patience": 5},
    "small": {"hidden": 0, "latent": 96, "batch": 256, "rate": 0.015, "dropout": 0.3, "ramp": 13 * 4 / 0.2, "patience": 2},
}


def stack(*widths):
    layers = [nn.Linear(a, b) for a, b in zip(widths, widths[1:])]
    for layer in layers:
        nn.init.xavier_uniform_(layer.weight)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(*[part for layer in layers for part in (layer, nn.Tanh())][:-1])


def epochs(training, hidden, latent, batch, rate, dropout, ramp, **_):
    """Yields the encoder and the decoder at the start, and after each epoch."""
    x = torch.from_numpy(training.toarray())
    inner = [hidden] if hidden else []
    torch.manual_seed(1)
    model = nn.ModuleList([stack(x.shape[1], *inner, 2 * latent), stack(latent, *inner, x.shape[1])])
    encoder, decoder = model
    adam = torch.optim.Adam(model.parameters(), rate, fused=True)
    updates = 0
    while True:
        yield model
        for users in torch.randperm(len(x)).split(batch):
            rows = x[users]
            mean, log_variance = encoder(functional.dropout(functional.normalize(rows), dropout)).chunk(2, 1)
            logits = decoder(mean + torch.randn_like(mean) * (0.5 * log_variance).exp())
            kl = 0.5 * (mean**2 + log_variance.exp() - log_variance - 1).sum()
            loss = -(rows * logits.log_softmax(1)).sum() + min(0.2, updates / ramp) * kl
            adam.zero_grad()
            (loss / len(users)).backward()
            adam.step()
            updates += 1


@torch.no_grad()
def quality(model, histories, targets):
    encoder, decoder = model
    mean, _ = encoder(functional.normalize(torch.from_numpy(histories.toarray()))).chunk(2, 1)
    return data.ndcg_at_100(decoder(mean).numpy(), histories, targets)


def fixed(count):
    training, histories, targets = data.movielens()
    run = epochs(training, **SETTINGS["liang"])
    model = next(run)
    start = time.process_time()
    for _ in range(count):
        next(run)
    return {"seconds": time.process_time() - start, "quality": quality(model, histories, targets)}


def hold_out(log):
    random = np.random.default_rng(1)
    order = random.permutation(log.shape[0])
    held = log[order[: len(order) // 5]].toarray()
    targets = held * (random.random(held.shape) < 0.2)
    usable = targets.any(axis=1)
    return log[order[len(order) // 5 :]], sparse.csr_matrix((held - targets)[usable]), sparse.csr_matrix(targets[usable])


def stop(settings):
    log, histories, targets = data.movielens()
    # The first optimiser imports much of PyTorch, which is no part of training.
    torch.optim.Adam([torch.zeros(1)])
    start = time.process_time()
    training, *held_out = hold_out(log)
    best, at_gain, last_gain = 0, 0, 0
    for epoch, model in zip(range(MOST_EPOCHS), epochs(training, **settings)):
        ndcg = quality(model, *held_out)
        if ndcg > best:
            best, kept = ndcg, copy.deepcopy(model)
        if ndcg > LEAST_GAIN * at_gain:
            at_gain, last_gain = ndcg, epoch
        if epoch - last_gain >= max(settings["patience"], last_gain / 4):
            break
    return {"seconds": time.process_time() - start, "quality": quality(kept, histories, targets), "epochs": epoch}


def product(rows, inner, columns):
    a, b, c = torch.rand(rows, inner), torch.rand(columns, inner), torch.empty(rows, columns)
    times = []
    for _ in range(20):
        start = time.perf_counter()
        torch.mm(a, b.T, out=c)
        times.append(time.perf_counter() - start)
    return {"seconds": statistics.median(times)}


task, *args = sys.argv[1:]
if task == "product":
    result = product(*map(int, args))
elif task == "epochs":
    result = fixed(int(args[0]))
else:
    result = stop(SETTINGS[args[0]])
print(json.dumps(result))
