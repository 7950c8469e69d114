"""Read survival times and events from clinical columns, however they are coded."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from analysis.errors import InputError
from analysis.io.numbers import is_missing
from analysis.io.vocabulary import name_key
from analysis.outcome import class_names, find_column, find_name, known
from analysis.subtyping.clinical import categories, is_numeric, numbers
from analysis.subtyping.settings import FollowUpSettings
from analysis.wording import counted, listed

#: Names of a time column and of its event column, in lower case and without punctuation.
_USUAL_COLUMNS = (
    ("os(time|days|months|years)", "os(status|event|ind)?|vitalstatus"),
    ("overallsurvival(time|days|months|years)?", "overallsurvivalstatus|vitalstatus"),
    (
        "(surv(ival)?|followup|fu)?time(days|months|years)?|survival(days|months|years)",
        "event|(vital|survival|fu)?stat(us)?|death|dead",
    ),
)
_EVENT = re.compile(
    r"dead|deceased|died|death|expired|event|(recurr|relaps|progress)(ed|e|ence|ion)"
    r"|(un|non|not) ?censored"
)
_NO_EVENT = re.compile(r"alive|living|censor(ed)?|\bfree\b|diseasefree|^(no|non|not)\b.")
_YES_OR_NO = dict.fromkeys(("true", "t", "yes", "y"), True) | dict.fromkeys(
    ("false", "f", "no", "n"), False
)
#: In a column with such a name, a 1 or a yes may well mean that there was no event.
_INVERTED = re.compile(r"cens|cnsr|alive|living|survived")


class AmbiguousEvent(InputError):
    """The event column does not say which of its values is the event."""

    def __init__(self, column: str, values: list[str]) -> None:
        self.question = (
            f"Column {column!r} holds {listed(map(repr, values))}, and it is not clear which means "
            "that the event happened. Choose the value for the event"
        )
        super().__init__(f"{self.question} (--event-value).")


@dataclass(frozen=True, eq=False)
class FollowUp:
    """The usable survival of some patients.

    Attributes
    ----------
    settings
        With the columns that were inferred filled in.
    patients
        ``time``, and whether it ended in the ``event``, by sample.
    covariates
        Numeric or categorical columns, by sample.
    left_out
        The reason for each other sample.
    event_values
        The values that were read as the event.
    """

    settings: FollowUpSettings
    patients: pd.DataFrame
    covariates: pd.DataFrame
    left_out: pd.Series
    event_values: tuple[str, ...]

    @property
    def time_title(self) -> str:
        """The title of a time axis, with the unit if the column's name gives one."""
        unit = re.search("day|week|month|year", str(self.settings.time).casefold())
        return f"Time ({unit[0]}s)" if unit else f"Time (as in column {self.settings.time!r})"


def with_columns(samples: pd.DataFrame, settings: FollowUpSettings) -> FollowUpSettings:
    """Return the settings with the survival columns as the table spells them, or ``""``."""
    plain = {name: name_key(name) for name in sorted(samples.columns)}

    def column(given: str | None, pattern: str) -> str:
        if given is not None:
            return given and find_column(given, samples)
        return next((name for name, key in plain.items() if re.fullmatch(pattern, key)), "")

    for times, events in _USUAL_COLUMNS:
        time, event = column(settings.time, times), column(settings.event, events)
        # One endpoint's time must never be paired with another's event.
        usual = time and event and re.fullmatch(times, plain[time])
        if (usual and re.fullmatch(events, plain[event])) or (settings.time and settings.event):
            return replace(settings, time=time, event=event)
    if (settings.time or settings.event) and "" not in (settings.time, settings.event):
        raise InputError(
            "Survival needs both a time column and an event column (--time and --event). Choose "
            f"from {listed(map(repr, samples.columns), 30)}."
        )
    return replace(settings, time="", event="")


def read_follow_up(samples: pd.DataFrame, settings: FollowUpSettings) -> FollowUp:
    """Return the survival of each sample in a table that has one sample for each patient."""
    settings = with_columns(samples, settings)
    if not settings.time or not settings.event:
        raise InputError(
            "No survival columns were recognised. Add a clinical table that has them, and choose "
            "the time and the event (--time and --event)."
        )
    status = known(samples[settings.event])
    time = _times(samples[settings.time])
    values = event_values(status, settings.event_value)
    event = status.isin(values)
    reasons = pd.Series("", samples.index, object)
    reasons[status == ""] = "no event status"
    reasons[time.isna()] = "no time"
    reasons[time < 0] = "a negative time"
    usable = reasons == ""
    _check_usable(usable, event, (status != "") & ~event, settings)
    names = dict.fromkeys(find_column(name, samples) for name in settings.covariates)
    covariates = {
        name: numbers(samples[name]) if is_numeric(samples[name]) else categories(samples[name])
        for name in names
    }
    return FollowUp(
        settings,
        pd.DataFrame({"time": time, "event": event})[usable],
        pd.DataFrame(covariates, samples.index)[usable],
        reasons[~usable],
        values,
    )


def event_values(status: pd.Series, chosen: str | None = None) -> tuple[str, ...]:
    """Return the values of a column that mean the event; refuse to guess where that is unclear."""
    values = class_names(known(status))
    if chosen:
        same = [value for value in values if _spellings(chosen) & _spellings(value)]
        return tuple(same or [find_name(chosen, values, f"value of column {status.name!r}")])
    codes = numbers(pd.Series(values, dtype=object))
    answers = [_YES_OR_NO.get(value.strip().casefold()) for value in values]
    if set(codes) == {1, 2}:
        answers = list(codes == 2)
    else:
        answers = [{0: False, 1: True}.get(n, said) for n, said in zip(codes, answers, strict=True)]
    if _INVERTED.search(str(status.name).casefold()):
        answers = [None] * len(values)
    meanings = [_worded(v) if a is None else a for v, a in zip(values, answers, strict=True)]
    if None in meanings:
        raise AmbiguousEvent(str(status.name), values)
    return tuple(value for value, meaning in zip(values, meanings, strict=True) if meaning)


def coding(settings: FollowUpSettings, values: tuple[str, ...]) -> str:
    """Say which columns are read, and which values mean the event."""
    return (
        f"Time is column {settings.time!r}. In column {settings.event!r}, the event is "
        f"{listed(map(repr, values)) or 'absent'}; other values are censored."
    )


def _worded(value: str) -> bool | None:
    words = re.sub(r"[\W\d_]+", " ", value).strip().casefold()
    if _EVENT.match(words) and not words.endswith("free"):
        return True
    return False if _NO_EVENT.search(words) else None


def _spellings(value: str) -> set[str]:
    """Return ``1:deceased``, ``1`` and ``deceased`` for ``1:DECEASED``, and ``1`` for ``1.0``."""
    parts = [value, *value.split(":", 1)]
    return {re.sub(r"(?<=\d)[.,]0+$", "", part.strip().casefold()) for part in parts}


def _times(column: pd.Series) -> pd.Series:
    times = numbers(column)
    unread = column[times.isna() & ~known(column).map(is_missing)]
    if len(unread):
        raise InputError(
            f"Column {column.name!r}, sample {unread.index[0]}: {unread.iloc[0]!r} is not a "
            "survival time. Enter the time from diagnosis as a plain number, in one unit "
            "throughout, or leave the cell empty."
        )
    return times


def _check_usable(
    usable: pd.Series, event: pd.Series, censored: pd.Series, settings: FollowUpSettings
) -> None:
    if not usable.any():
        raise InputError(
            f"No patient has both a time in column {settings.time!r} and a status in column "
            f"{settings.event!r}. Choose other columns, or add a clinical table for these patients."
        )
    if censored.sum() > 1 and not (censored & usable).any() and event.any():
        raise InputError(
            f"Column {settings.time!r} has no time for any of the "
            f"{counted(censored.sum(), 'patient')} without an event, and leaving them out would "
            "bias survival. Choose a column that also holds their time to the last follow-up."
        )
