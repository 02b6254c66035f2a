"""Training an ensemble: which members to fit, which to keep, and the report of how it went."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textkin import parallel
from textkin.atlas.atlas import Atlas
from textkin.atlas.lexicon import FAMILIAR_SHARE
from textkin.classify.blend import prior_weights
from textkin.classify.ensemble import MEMBERS, PARTS, Ensemble
from textkin.classify.evaluation import Scores
from textkin.classify.folds import deal
from textkin.classify.members.balance import Balance
from textkin.classify.members.base import Examples, Training
from textkin.classify.report import FOREIGN_NOTE, Contribution, Report
from textkin.classify.stacking import MIN_STACKER_ROWS, Stacking, stacker_earns_its_cost
from textkin.estimator.corpus import tokenise_all
from textkin.grams.bayes import Background
from textkin.text.ragged import spread
from textkin.text.tokens import join, tokenise

SCREENING_ROWS = 2000
MIN_FAMILIAR_TEXTS = 0.1


@dataclass(frozen=True)
class Plan:
    """What a caller decided. `candidates` are members to try, and those also in `forced` stay whatever they add."""

    candidates: list[str]
    forced: set[str]
    stacker: bool | None
    class_names: Sequence[str]
    classes: int
    atlas: Atlas | None
    background: Background | None
    seed: int
    n_jobs: int | None


def train(examples: Examples, plan: Plan) -> tuple[Ensemble, Report]:
    """Fit the members, keep those that earn their cost, and stack them."""
    with parallel.repeatable_sums():
        training = _prepare(examples, plan)
        left_out = {}
        if _is_foreign(training) and plan.forced <= {"linear"}:
            # Without the atlas altogether, it cannot do harm.
            needing_it = {"topics"} if plan.background else {"topics", "vocabulary"}
            left_out = {name: FOREIGN_NOTE for name in plan.candidates if name in needing_it}
            plan = replace(plan, atlas=None, candidates=[name for name in plan.candidates if name not in left_out])
            training = replace(training, atlas=None)
        left_out |= _screen(training, plan)
        stacking = _fit_members(training, [name for name in plan.candidates if name not in left_out])
        ensemble, report = _stack(stacking, plan) if training.folds.count else _trust_priors(stacking)
    parts = [part for part in report.parts if part.name != Balance.name]
    parts += [Contribution(name, used=False, note=note) for name, note in left_out.items()]
    order = [*MEMBERS, "stacker"]
    return ensemble, replace(report, parts=sorted(parts, key=lambda part: order.index(part.name)))


def _prepare(examples: Examples, plan: Plan) -> Training:
    with parallel.progress("Tokenising"):
        tokens = tokenise_all(examples.texts, plan.n_jobs)
    spent = plan.atlas.refinement.seen if plan.atlas and plan.atlas.refinement else None
    folds = deal(tokens, examples.labels, plan.seed, spent).extended(len(plan.class_names))
    labels = np.concatenate([examples.labels, np.arange(len(plan.class_names), dtype=np.int32)])
    if plan.class_names:
        tokens = join([tokens, tokenise(plan.class_names)])
    return Training(examples, tokens, labels, plan.classes, folds, plan.atlas, plan.background, plan.seed, plan.n_jobs)


def _is_foreign(training: Training) -> bool:
    if training.atlas is None:
        return False
    sample = training.tokens.take(spread(np.arange(len(training.examples.texts)), SCREENING_ROWS))
    return bool(np.mean(training.atlas.space.lexicon.read(sample).known >= FAMILIAR_SHARE) < MIN_FAMILIAR_TEXTS)


def _screen(training: Training, plan: Plan) -> dict[str, str]:
    """Return the members that are not worth fitting on all rows, each with the reason."""
    optional = [name for name in plan.candidates if name not in plan.forced]
    if not training.folds.count:
        return {name: "too few rows to test it" for name in optional if not MEMBERS[name].trusted}
    costly = [name for name in optional if MEMBERS[name].screened]
    rows = len(training.examples.texts)
    if costly and rows > 2 * SCREENING_ROWS:
        sample = np.sort(np.random.default_rng(plan.seed).choice(rows, SCREENING_ROWS, replace=False))
        trial = _prepare(training.examples.take(sample), plan)
        if trial.folds.count:
            stacking = _fit_members(trial, plan.candidates)
            chosen = stacking.contests.choose(stacking.members, plan.forced)
            return {name: f"not worth its cost on {SCREENING_ROWS:,} rows" for name in costly if name not in chosen}
    return {}


def _fit_members(training: Training, names: list[str]) -> Stacking:
    uneven = np.ptp(training.class_sizes) > 0
    fitted = [PARTS[name].fit(training) for name in names + [Balance.name] * int(uneven)]
    return Stacking(training, [member for member, _ in fitted], {member.name: scores for member, scores in fitted})


def _trust_priors(stacking: Stacking) -> tuple[Ensemble, Report]:
    members, training = list(stacking.members), stacking.training
    parts = [Contribution(member.name, used=True) for member in members]
    parts.append(Contribution("stacker", used=False, note="too few rows"))
    report = Report(len(training.examples.texts), 0, None, None, parts)
    return Ensemble(training.classes, members, prior_weights(members), None), report


def _stack(stacking: Stacking, plan: Plan) -> tuple[Ensemble, Report]:
    truth, tried = stacking.truth, {member.name for member in stacking.members}
    weights = stacking.contests.choose(stacking.members, plan.forced)
    kept = set(weights)
    parts = []
    with_kept = stacking.cross_validate(kept, kept)[0].accuracy
    for name in tried - {Balance.name}:
        changed = kept ^ {name}
        difference = (
            with_kept - stacking.cross_validate(changed, changed)[0].accuracy if changed - {Balance.name} else None
        )
        adds = difference if name in kept or difference is None else -difference
        parts.append(Contribution(name, name in kept, adds, "" if name in kept else "not worth its cost"))

    try_trees = len(truth) >= MIN_STACKER_ROWS if plan.stacker is None else plan.stacker
    outcomes = stacking.cross_validate(tried, plan.forced, try_trees)
    stacker = None
    if try_trees:
        if plan.stacker or stacker_earns_its_cost(*outcomes):
            stacker = stacking.grow_trees(weights)
        adds = outcomes[1].accuracy - outcomes[0].accuracy
        parts.append(Contribution("stacker", stacker is not None, adds, "" if stacker else "not worth its cost"))
    elif plan.stacker is None:
        parts.append(Contribution("stacker", used=False, note="too few rows"))

    scores = Scores.of(truth, outcomes[stacker is not None].predicted)
    report = Report(len(stacking.training.examples.texts), len(truth), scores, Scores.of_majority(truth), parts)
    members = [member for member in stacking.members if member.name in kept]
    return Ensemble(plan.classes, members, weights, stacker), report
