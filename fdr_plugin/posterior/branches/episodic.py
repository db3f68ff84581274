"""prototype"""
from dataclasses import dataclass, replace

import numpy as np

from . import prior
from .cuts import by_branch
from .hypotheses import *
from .substitution import blend
from .weights import Weights, refit, scaled

KIND_PRIOR = np.array([0.5, 0.25, 0.25])
W = len(prior.UNSELECTED)

def whole_tree(model):
    return np.array([model.log_likelihoods(model.background(rate)) for rate in prior.RATES])

def weigh(table, shares, log_prior, selected_states, counts):
    """returns evidence[B,H], lengths[B,H,C]"""
    flat = table.reshape(*table.shape[:2], -1)
    sh = shares.astype(np.float32)
    h = np.array([np.log(sh @ t + 1e-35).reshape(len(sh), -1, len(counts)).astype(float) @ counts for t in flat])
    ev, lengths = over_lengths(h)
    return ev + log_prior, lengths

def pairs_of(table, shares, post, selected_states):
    out = np.empty((len(table), table.shape[-1]))
    sh = shares.astype(np.float32)
    for b, t in enumerate(table):
        t = t.reshape(len(t), -1)
        out[b] = post[b].ravel().astype(np.float32) @ (((sh * selected_states) @ t) / (sh @ t + 1e-35)).reshape(-1, table.shape[-1])
    return out

def groups(parents, log_bf):
    group = np.full(len(parents), -1)
    own = np.arange(len(parents))
    for b in np.argsort(-log_bf):
        if group[b] < 0:
            near = (own == b) | (parents == b) | (parents == parents[b]) | (own == parents[b])
            group[near & (group < 0)] = b
    return np.unique(group)[:, None] == group

def separate(parents, log_bf):
    member = groups(parents, log_bf)
    tot, within = normalised(np.where(member, log_bf, -np.inf))
    odds = prior.LINEAGES[:, None] / len(parents)
    each = np.logaddexp(0, np.log(odds) + tot)
    any_ = each.sum(1) + np.log(-np.expm1(-each.sum(1)))
    ev, post = normalised(any_ - np.log(np.expm1(np.log1p(odds * member.sum(1)).sum(1))) + np.log(prior.LINEAGES_PRIOR))
    g = -np.expm1(-each) / -np.expm1(-each.sum(1))[:, None]
    return ev, post @ g @ within

def recurrent(model, spreads, spread_prior, peak):
    plain = scaled(whole_tree(model), peak)
    start = Weights.of(plain[:, :W], model.counts)
    hot = np.empty((len(spreads), len(prior.SELECTED), *plain[:, :W].shape)); 
    for r, rate in enumerate(prior.RATES):
        m = model.background(rate)
        for i, sp in enumerate(spreads):
            for f in range(len(prior.SELECTED)):
                hot[i, f, r] = plain[r, W + f] if (sp == 1).all() else scaled(model.log_likelihoods(blend(m[:W], m[W + f], sp)), peak)
    sel, chances, strengths = selection_grid()
    shares = np.c_[1 - sel.sum(1), sel]
    hs, pos, cl = [], [], []
    for i, sp in enumerate(spreads):
        t = np.concatenate([plain[None, :, :W], hot[i]])
        w, h = refit(start, shares, t, model.counts)
        hs.append(h[1:] - h[0] + np.log(chances[1:] * spread_prior[i]))
        never = shares[:, :1] + (1 - shares[:, :1]) * np.prod(1 - sp)
        pos.append((1 - w.mixed(never, t[:1]) / w.mixed(shares, t))[1:]); cl.append(w.classes[1:])
    ev, post = normalised(np.concatenate(hs))
    p2 = post.reshape(len(spreads), -1)
    return ev, post @ np.concatenate(pos), np.tensordot(post, np.concatenate(cl), 1), p2.sum(0) @ sel[1:], p2.sum(1) @ np.array(spreads)

PART = np.array([0, 0.15, 0.4, 1.0]); 
def taking_part(model, classes, selected, spread, peak):
    p = selected.sum(); mixf = (selected / p).astype(np.float32)
    plain = by_branch(model, classes * (1 - p), peak, lambda m: m[:W])
    hot = by_branch(model, classes * p, peak, lambda m: blend(m[:W], np.tensordot(mixf, m[W:], 1), spread))
    table = np.concatenate([plain, hot], axis=1)
    pp = np.r_[1 - prior.TAKES_PART, np.array([1, 1, 1]) / 3 * prior.TAKES_PART]
    H = with_relaxation(PART[:, None] * mixf, pp, np.arange(4) - 1)
    shares = np.c_[1 - H.relaxed, H.relaxed, np.zeros((len(H.relaxed), 3)), H.shares]
    q = H.shares[:, 2:].sum(1)
    F = with_relaxation(*selection_grid()); k = F.has_selection
    shares = np.vstack([shares, np.c_[F.shares, F.shares][k]])
    lp = np.r_[H.log_prior, F.log_prior[k] + np.log(0.5 / len(table))]
    active = np.r_[H.has_selection, F.has_selection[k]]
    ev, lengths = weigh(table, shares, lp, None, model.counts)
    post = normalised(ev)[1]
    pairs = pairs_of(table, shares, post[:, :, None] * lengths, np.r_[IS_SELECTED, IS_SELECTED])
    stretch = np.einsum("bh,bhc,c->b", post, lengths, prior.STRETCHES)
    return post @ active, pairs, post[:, :len(q)] @ q, post @ np.r_[H.relaxed, F.relaxed[k]], stretch, ev[:, :len(q)]

def weigh_episodes(model, parents, logs, rounds=1):
    peak = logs.max(axis=(0, 1)); B = len(parents)
    start = Weights.of(scaled(logs[:, :W], peak), model.counts)
    table = by_branch(model, start.classes[0], peak, lambda m: m[:W])
    H = with_relaxation(*selection_grid())
    ev, lengths = weigh(table, H.shares, H.log_prior, None, model.counts)
    e0, p0 = normalised(np.where(H.has_selection, -np.inf, ev))
    e1, p1 = normalised(np.where(H.has_selection, ev, -np.inf))
    ev_sep, br = separate(parents, e1 - e0)
    pairs = br[:, None] * pairs_of(table, H.shares, p1[:, :, None] * lengths, IS_SELECTED)
    sites = 1 - np.prod(1 - pairs, axis=0)
    c = np.einsum("bh,bhc,c->bh", p0, lengths, prior.STRETCHES)
    base = lengths[:, 0] @ prior.STRETCHES
    null = replace(model, times=model.times * c.sum(1) / base, relaxed=p0 @ H.relaxed)
    ev_rec, sites2, classes, selected, spread = recurrent(null, [np.full(B, s) for s in prior.SPREADS], prior.SPREAD_PRIOR, peak)
    evidence = np.array([0, ev_sep, ev_rec])
    support = normalised(evidence + np.log(KIND_PRIOR))[1]
    br2, pairs2, sites3 = np.zeros(B), np.zeros_like(pairs), sites2
    if support[0] < 0.3 and support[2] > 0.02:
        for _ in range(rounds):
            br2, pairs2, spread, relaxed, stretch, ev = taking_part(null, classes, selected, spread, peak)
            null = replace(null, relaxed=relaxed)
            _, sites3, classes, selected, _ = recurrent(null, [spread], [1.0], peak)
        sites2 = np.maximum(sites2, pairs2.max(0))
    z = np.zeros
    return dict(evidence=evidence, sites=np.array([z(len(peak)), sites, sites2]), sites3=sites3, branches=np.array([z(B), br, br2]), pairs=np.array([0 * pairs, pairs, pairs2]), bf=e1 - e0)
