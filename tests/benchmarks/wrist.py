"""The cognitive-load paper's features and search beside the libraries that it used, on one core.

Needs the reference data, and `pip install neurokit2 hrv-analysis cvxopt nolds==0.6.1`.
"""

import os
import resource
import shutil
import warnings
from pathlib import Path
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

from physiolab.io.importing import Naming, import_files
from physiolab.learning.classifiers.trees.boosting import XGBoost
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.jobs.work import Ledger, Work
from physiolab.learning.metrics import by_group, hits
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Search, load_recipe
from physiolab.learning.search import bayes
from physiolab.learning.validation import cross_validate
from physiolab.measures.sources import assign, series_of
from physiolab.store.study import Study

LENGTHS = (30, 25, 20, 15, 10, 5)


def cogload(folder):
    study = Study(folder / "cogload")
    list(import_files(study, [Path(os.environ["PHYSIOLAB_TEST_DATA"], "cogload")], Naming()))
    return study


def dataset(study, seconds):
    return build_dataset(
        study, load_recipe("cognitive-load-published", {"window.seconds": seconds})
    )


def peers_features(window):
    import hrvanalysis
    import neurokit2

    def statistics(x):
        lower, upper = np.percentile(x, [25, 75])
        return (
            x.mean(),
            x.std(),
            x.min(),
            x.max(),
            lower,
            upper,
            upper - lower,
            np.ptp(x),
            x.std() / x.mean(),
        )

    found = [
        statistics(np.diff(window[k], n)) for k in ("hr", "rr", "gsr", "temp") for n in range(3)
    ]
    rr = window["rr"].tolist()
    found.append(hrvanalysis.get_frequency_domain_features(rr, sampling_frequency=1))
    for part in ("time_domain", "geometrical", "csi_cvi", "poincare_plot"):
        found.append(getattr(hrvanalysis, f"get_{part}_features")(rr))
    smooth = np.convolve(window["gsr"], np.ones(3) / 3, "valid")
    parts = neurokit2.eda_phasic(np.r_[smooth[:1], smooth[:1], smooth], 1, method="cvxeda")
    tonic, phasic = parts["EDA_Tonic"].to_numpy(), parts["EDA_Phasic"].to_numpy()
    if np.any((phasic[1:-1] > phasic[:-2]) & (phasic[1:-1] > phasic[2:])):
        found.append(neurokit2.eda_findpeaks(phasic, 1, amplitude_min=0.2))
    found += [statistics(x) for x in (np.diff(phasic), np.diff(phasic, 2), tonic)]
    return found, np.corrcoef(tonic, np.arange(len(tonic)))


def features(study, folder):
    sessions = {session.path.name: session for session in study.sessions()}
    for seconds in (30, 25, 5):
        data = min((dataset(study, seconds) for _ in range(3)), key=lambda d: d.seconds)
        windows = []
        for origin in data.origins[:: len(data.origins) // 200]:
            signals = {signal.stream: signal for signal in sessions[origin.session].signals}
            sources = {name: signals[stream] for name, stream in assign(signals).items()}
            windows.append(series_of(sources, 0.0, int(origin.end) - seconds + 1, seconds))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            peers_features(windows[0])
            began = perf_counter()
            list(map(peers_features, windows))
        theirs, ours = (perf_counter() - began) / len(windows), data.seconds / len(data.origins)
        print(
            f"{seconds} s: {ours * 1e6:.0f} µs a window, "
            f"peers {theirs * 1e3:.1f} ms, {theirs / ours:.0f}×"
        )
    held = [dataset(study, seconds) for seconds in LENGTHS]
    print(
        f"Six lengths at once: {resource.getrusage(0).ru_maxrss / 1e3:.0f} MB at most, with peers"
    )
    large = Study(folder / "large")
    for session in sessions.values():
        for copy in range(10):
            folder = large.sessions_folder / f"{session.path.name}.{copy}"
            shutil.copytree(session.path, folder)
            # As another recording, since a copy would be counted once.
            source = session.header.source.model_copy(update={"fingerprint": folder.name})
            header = session.header.model_copy(update={"source": source})
            (folder / "session.json").write_text(header.model_dump_json())
    print(
        f"Ten times the sessions: {dataset(large, 25).seconds / held[1].seconds:.1f} times as long"
    )


def search(study):
    problem = Problem.of(dataset(study, 25))
    problem = problem.columns(problem.usable_columns())
    began = perf_counter()
    trials = bayes.search_xgboost(problem, Search(), 1, Work(Ledger()))
    ours, fits, times = perf_counter() - began, bayes.Fits(problem, 11, 1), []
    for trial, test in zip(trials[5::10], fits.tests, strict=False):
        plain = dict(
            trial.options, max_depth=trial.options["depth"], n_estimators=trial.options["trees"]
        )
        model = XGBClassifier(
            n_jobs=1, **{k: plain[k] for k in plain.keys() - {"depth", "trees", "bins"}}
        )
        began = perf_counter()
        model.fit(problem.X[~test], problem.y[~test]).predict(problem.X[test])
        times.append(perf_counter() - began)
    theirs = np.mean(times) * 121 * len(trials)
    count = sum(trial.fits for trial in trials)
    print(f"300 trials: {ours:.0f} s and {count} fits; plain {theirs:.0f} s; {theirs / ours:.0f}×")
    winner = next(trial for trial in trials if trial.chosen)
    for bins in (32, 256):
        model, folds = XGBoost(**winner.options | {"bins": bins}), problem.folds(50, 1, 1)
        right = hits(cross_validate(model, problem, folds, Work(Ledger()))[0], problem.y)
        print(f"The winner with {bins} bins, one out: {by_group(right, problem.people).mean():.1%}")


def run(folder):
    threadpool_limits(1)
    study = cogload(folder)
    features(study, folder)
    search(study)
