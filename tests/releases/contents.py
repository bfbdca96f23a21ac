"""What a study and a model give when they are opened, as flat facts."""

from physiolab import api
from physiolab.protocol.schema import load_protocol
from physiolab.store.copies import copies
from physiolab.workflows.training.saved_models import saved_results


def contents(study):
    listing, (path,) = study.listing(), study.models()
    assert not listing.unreadable
    facts = {
        "devices": " ".join(study.settings().devices),
        "withdrawn": " ".join(study.withdrawn()),
        "copies": len(copies(study)),
        "steps": " ".join(step.id for step in load_protocol(study.protocol_path).design.steps),
        "accuracy": saved_results(path).accuracy,
        "exhibits": len(saved_results(path).exhibits),
    }
    for session in listing.sessions:
        own = {
            "status": session.status,
            "age": session.demographics.age,
            "version": session.header.version,
            "events": " ".join(event.event for event in session.events),
            "notes": " ".join(note.text for note in session.notes),
            "exclusions": " ".join(exclusion.reason for exclusion in session.exclusions),
        }
        for s in session.segments:
            own |= {f"{s.step} seconds": s.seconds, f"{s.step} label": session.label(s)}
            own |= {f"{s.step} {name}": score for name, score in s.scores.items()}
        for s in session.signals:
            sums = {"samples": len(s), "times": s.times.sum(), "values": s.values.sum(dtype=float)}
            own |= {f"{s.stream.kind} {name}": float(value) for name, value in sums.items()}
        estimates = api.predict(api.load_model(path), study, session.participant).filter(
            regex="^p_"
        )
        own |= {"estimates": int(estimates.iloc[:, 0].count()), **estimates.mean()}
        facts |= {f"{session.participant}: {name}": fact for name, fact in own.items()}
    return facts


def answers(folder):
    study = api.open_study(folder / "boredom")
    return {
        path.stem: api.predict(api.load_model(path), study, "S2")["p_strong"].mean()
        for path in (folder / "classifiers").glob("*.zip")
    }
