"""Girrbach's unsupervised segmenter: the best cut into K parts, with the gradient of all such cuts."""

import torch
from torch import Tensor
from torch.nn import functional

IMPOSSIBLE = -1e9


def best_cut(scores: Tensor, lengths: Tensor, counts: Tensor, most: int) -> Tensor:
    """Words × letters × parts: 1 where a letter falls in a part. `scores` are log odds of a cut after a letter."""
    places = torch.arange(scores.shape[1], device=scores.device)
    ranks = (
        scores.masked_fill(places >= lengths[:, None] - 1, IMPOSSIBLE)
        .argsort(dim=1, descending=True, stable=True)
        .argsort(dim=1)
    )
    cuts = ((ranks < counts[:, None] - 1) & (places < lengths[:, None] - 1)).long()
    parts = functional.one_hot(cuts.cumsum(1) - cuts, most)
    return (parts * (places < lengths[:, None])[..., None]).to(scores.dtype)


def marginals(scores: Tensor, lengths: Tensor, counts: Tensor, most: int) -> Tensor:
    """Words × letters × parts: the probability that a letter falls in a part, given exactly `counts` parts."""
    words, longest = scores.shape
    cut, stay = functional.logsigmoid(scores).unbind(1), functional.logsigmoid(-scores).unbind(1)
    parts = torch.arange(most, device=scores.device)
    first = torch.where(parts == 0, 0.0, IMPOSSIBLE).to(scores.dtype).expand(words, most)
    last = torch.where(parts == counts[:, None] - 1, 0.0, IMPOSSIBLE).to(scores.dtype)
    forward, backward = [first], [last]
    for place in range(longest - 1):
        moved = functional.pad(forward[-1][:, :-1], (1, 0), value=IMPOSSIBLE)
        forward.append(torch.logaddexp(forward[-1] + stay[place][:, None], moved + cut[place][:, None]))
    for place in range(longest - 2, -1, -1):
        moved = functional.pad(backward[-1][:, 1:], (0, 1), value=IMPOSSIBLE)
        step = torch.logaddexp(backward[-1] + stay[place][:, None], moved + cut[place][:, None])
        backward.append(torch.where((place < lengths - 1)[:, None], step, last))
    inside = torch.arange(longest, device=scores.device) < lengths[:, None]
    return (torch.stack(forward, 1) + torch.stack(backward[::-1], 1)).softmax(-1) * inside[..., None]


def pool(states: Tensor, scores: Tensor, lengths: Tensor, counts: Tensor, most: int) -> tuple[Tensor, Tensor]:
    """Each part's sum of letter states, and the cut. Straight-through: the value is hard, the gradient soft."""
    hard = best_cut(scores, lengths, counts, most)
    if not scores.requires_grad:
        return hard.transpose(1, 2) @ states, hard
    soft = marginals(scores, lengths, counts, most).transpose(1, 2) @ states
    return soft - (soft - hard.transpose(1, 2) @ states).detach(), hard
