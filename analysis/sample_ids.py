"""Recognise one sample or patient under the spellings that different programs give it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from analysis.arrays import Integers
from analysis.progress import checkpoint

_BARCODE = re.compile(
    r"(TCGA-[0-9A-Z]{2}-[0-9A-Z]{4}|TARGET-\d\d-[0-9A-Z]{6})(?:-(\d\d)[A-Z]?(?:-.*)?)?"
)
_PUNCTUATION = re.compile(r"[\W_]")
_ALIGNMENT_SUFFIX = re.compile(
    r"([._-]?Aligned(\.\w+)?\.out|[._-](sort(ed)?|markdup|dedup|trimmed|hisat2?|bowtie2?|star))*"
    r"\.(bam|sam|cram)$",
    re.IGNORECASE,
)
_FILE_SUFFIX = re.compile(
    r"[._](htseq|rna_seq|counts?|tpm|fpkm|txt|tsv|csv|cel|rcc|fastq|fq)(\..*)?$", re.I
)
_GEO_ACCESSION = re.compile(r"GSM\d+(?![0-9A-Z])", re.I)


def id_key(name: str) -> str:
    """Return what is left of an id without its case and without what R's ``make.names`` alters."""
    return re.sub(r"^X(?=[\d-])", "", _PUNCTUATION.sub("-", name.strip().upper()))


def barcode_patient(name: str) -> str:
    """Return the patient of a TCGA or TARGET barcode, such as ``TCGA-05-4244``, or ``""``."""
    found = _BARCODE.fullmatch(id_key(name))
    return found[1] if found else ""


def barcode_sample_type(name: str) -> str:
    """Return a barcode's sample-type code (``01`` primary tumour, ``11`` normal), or ``""``."""
    found = _BARCODE.fullmatch(id_key(name))
    return (found and found[2]) or ""


def barcode_group(name: str) -> str:
    """Return ``tumour`` or ``normal`` for a barcode that says so, and otherwise ``""``."""
    code = barcode_sample_type(name)
    return "tumour" if code[:1] == "0" or code == "40" else "normal" if code[:1] == "1" else ""


def patient_key(name: str) -> str:
    """Return a key that all spellings of one patient's id share."""
    return barcode_patient(name) or id_key(name)


def without_alignment_path(name: str) -> str:
    """Return ``S1`` for ``/data/S1.sorted.bam``, and any other id as it is."""
    if not _ALIGNMENT_SUFFIX.search(name):
        return name
    parts = re.split(r"[/\\]", _ALIGNMENT_SUFFIX.sub("", name))
    return next((part for part in reversed(parts) if part), name)


def _accession(name: str) -> str:
    found = _GEO_ACCESSION.match(name)
    return found[0].upper() if found else ""


_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.casefold,
    id_key,
    lambda name: id_key(_FILE_SUFFIX.sub("", without_alignment_path(name))),
    _accession,
)


def match_samples(wanted: Iterable[str], known: Iterable[str], *, shared: bool = False) -> Integers:
    """Return the position in ``known`` of each wanted id, or -1 where no match is unique.

    Exact ids come first, then another case, ids that R rewrote, file names, and barcodes of
    another length. With ``shared``, one short barcode may serve several longer ones, as a
    patient's clinical row serves each of their samples.
    """
    ours, theirs = list(wanted), list(known)
    found = np.full(len(ours), -1, np.intp)
    for spelling in _SPELLINGS:
        checkpoint()
        taken = set(found.tolist())
        free = _unique((spelling(name), at) for at, name in enumerate(theirs) if at not in taken)
        unmatched = np.flatnonzero(found < 0).tolist()
        for key, at in _unique((spelling(ours[at]), at) for at in unmatched).items():
            found[at] = free.get(key, -1)
        if (found >= 0).all():
            return found
    rest = np.flatnonzero(found < 0)
    found[rest] = _match_barcodes([ours[at] for at in rest], theirs)
    if not shared:
        uses = Counter(found.tolist())
        found[[at for at in rest if uses[int(found[at])] > 1]] = -1
    return found


def _unique(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    listed = list(pairs)
    counts = Counter(key for key, _ in listed)
    return {key: at for key, at in listed if key and counts[key] == 1}


def _match_barcodes(wanted: Sequence[str], known: Sequence[str]) -> list[int]:
    by_patient = defaultdict(list)
    for at, name in enumerate(known):
        if patient := barcode_patient(name):
            by_patient[patient].append((id_key(name), at))

    def match(name: str) -> int:
        key, options = id_key(name), by_patient.get(barcode_patient(name), [])
        fitting = [at for other, at in options if other.startswith(key)]
        shorter = [(len(other), at) for other, at in options if key.startswith(other)]
        fitting = fitting or [at for length, at in shorter if length == max(shorter)[0]]
        return fitting[0] if len(fitting) == 1 else -1

    return [match(name) for name in wanted]
