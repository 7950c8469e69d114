"""Compute a project's results again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from analysis.catalogue import ANALYSES
from analysis.errors import InputError
from analysis.progress import steps
from analysis.project import Project
from analysis.results import Result


def repeat(project: Project) -> Project:
    """Return the project with every result computed afresh from its own settings.

    The catalogue lists each analysis after those that it builds on. A result whose data has left
    the project is kept as it was saved, with a note that says so.
    """
    fresh: dict[str, Result] = {}
    for name in steps([name for name in ANALYSES if name in project.results]):
        saved, analysis = project.results[name], ANALYSES[name]
        inputs = _as_it_was(project, saved)
        if inputs is None:
            note = (
                f"{analysis.title} was not repeated, because the data that it was computed from "
                "is no longer in the project. These are the saved figures."
            )
            fresh[name] = replace(saved, notes=tuple(dict.fromkeys([note, *saved.notes])))
        else:
            result = analysis.run(inputs.changed(results=dict(fresh)), project.settings_of(name))
            fresh[name] = _with_names(result, saved) if name == "subtype" else result
    return project.changed(results=fresh)


def _as_it_was(project: Project, result: Result) -> Project | None:
    """Return the project under the study settings that make this result current, if any do."""
    for each in _under_each_study(project, result):
        with suppress(InputError):  # earlier settings may not fit the present data
            if result.is_current(each):
                return each
    return None


def _under_each_study(project: Project, result: Result) -> Iterator[Project]:
    yield project
    # A result that keeps no study may rest on that of another, as survival by panel score does.
    owners = [result] if result.study else project.results.values()
    for settings in dict.fromkeys(each.study.settings for each in owners if each.study):
        yield project.changed(study_settings=settings)


def _with_names(subtypes: Result, saved: Result) -> Result:
    from analysis.subtyping.naming import named

    return named(subtypes, saved.names)  # type: ignore[arg-type, attr-defined]
