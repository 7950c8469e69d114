"""What the names of columns, genes and samples usually mean."""

import re
from collections.abc import Callable, Sequence

from analysis.gene_registry import registry
from analysis.sample_ids import barcode_patient

_NOT_A_WORD = re.compile(r"[\W_]+")


def name_key(name: str) -> str:
    """Return a column name without case, spaces and punctuation."""
    return _NOT_A_WORD.sub("", name.casefold())


def _names(pattern: str) -> Callable[[str], bool]:
    compiled = re.compile(pattern, re.VERBOSE)
    # IDS is a gene.
    return lambda name: bool(compiled.fullmatch(name_key(name))) and not _is_symbol(name)


def _is_symbol(name: str) -> bool:
    return name.isupper() and registry().by_symbol(name) >= 0


#: Columns that name genes by their symbols, the most trusted first.
SYMBOL_COLUMNS = (
    *("symbol", "genesymbol", "genesymbols", "hugosymbol", "hgncsymbol", "approvedsymbol"),
    *("officialsymbol", "genename", "externalgenename", "geneshortname", "ilmngene"),
    *("ucscrefgenename", "geneassignment", "gene"),
)
#: What a file of one sample calls its values, the most useful first.
MEASURES = (
    *("unstranded", "expectedcount", "rawcount", "rawcounts", "readcount", "readcounts"),
    *("numreads", "estcounts", "count", "counts", "reads", "normalizedcount", "betavalue", "beta"),
    *("tpm", "tpmunstranded", "fpkm", "rpkm", "cpm", "value", "expression", "signal", "avgsignal"),
)

names_genes = _names(
    rf"""(genes?|features?|probes?|probesets?|transcript|mirna|cpg)(stable)?(ids?|names?)?
    |ensembl(gene)?(ids?)?|entrez(gene)?(ids?)?|idref|trackingid|targetid|ilmnid
    |compositeelementref|{"|".join(SYMBOL_COLUMNS)}"""
)
names_samples = _names(
    r"""(samples?|specimen|aliquot|library)(submitter)?(ids?|identifier|names?|barcode|number|no)?
    |barcode|bcrsamplebarcode|geoaccession|run"""
)
names_patients = _names(
    r"""(patient|subject|donor|individual|participant|person)(ids?|identifier|barcode|number|no)?
    |case(submitter)?(id|barcode)|submitterid|bcrpatientbarcode|pair(id)?"""
)
names_any_id = _names(r"ids?|names?|identifier|rownames?|hybridizationref|unnamed0")
describes_genes = _names(
    r"""(gene|tx|transcript|exon|exonic|effective|eff|feature|union)?
        (len|width|size|chr|chrom|chromosome|seqnames?|start|end|stop|strand|biotype)
        (bp|kb|name|pos|position)?
    |.*length.*|.*(gene|exon|tx|transcript)(len|size)|bp|basepairs|taxid
    |.*entrez.*|ncbi(gene)?(id)?|hgnc(id)?|locuslink(id)?|gene(type|title)|(gene)?description|locus
    |.*gc(content|percent)|(genomic)?(coordinate|position)|mapinfo|remarks?|notes?|comments?
    |total|sum|mean|average|basemean|aveexpr|log2?(fc|foldchange)|foldchange|lfcse|logcpm|stat
    |p(val|value|adj)|adjpval|fdr|qvalue|.*detection(p|pval|pvalue)?\d*"""
)
is_summary = _names(
    r"""(grand)?totals?|sum|mean|average|n(unmapped|multimapping|nofeature|ambiguous)
    |nofeature|ambiguous|toolowaqual|notaligned|alignmentnotunique"""
)

#: Names that mark a row of a matrix as the outcome, wherever it stands.
OUTCOME_ROWS = (
    *("group", "class", "label", "outcome", "condition", "diagnosis", "phenotype", "status"),
    *("type", "subtype", "response", "tissue", "patient", "batch", "sex", "age", "stage"),
)
_CLINICAL_WORDS = {
    *OUTCOME_ROWS,
    *("groups", "classes", "labels", "target", "y", "disease", "gender", "grade", "time", "event"),
    *("os", "dfs", "pfs", "rfs", "dss", "pfi", "survival", "days", "months", "years", "death"),
    *("dead", "censored", "relapse", "recurrence", "treatment", "smoking", "smoker", "bmi"),
    *("cohort", "plate", "site", "race", "purity", "rin", "weight", "height", "responder"),
}
_GENE_ID = re.compile(
    r"""ENS[A-Z]*[GT]R?\d+.*|(cg|MIMAT|ILMN_|[NX][MR]_|ERCC-)\d+.*|hsa[-._].+|.+_[as]t|A_\d+_P\d+
    |(gene|g|probe|feature|mir|mirna|cpg)[ _.-]?\d+|.+\|\d+|\S+[ ]\(\d{3,}\)""",
    re.IGNORECASE | re.VERBOSE,
)
_SAMPLE_ID = re.compile(
    r"(GSM|[SED]RR|GTEX|sample|patient|subject|case|control|tumou?r|normal|[spnt])[ _.-]?\d.*",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[A-Za-z]\d*|GSM\d+|[Cc]trl")


def is_gene(name: str) -> bool:
    """Tell whether a name is surely that of a gene or probe. ``C2`` could be a sample too."""
    if _GENE_ID.fullmatch(name):
        return True
    return not _LABEL.fullmatch(name) and registry().by_symbol(name) >= 0


def is_sample(name: str) -> bool:
    """Tell whether a name reads as a sample's id."""
    return bool(_SAMPLE_ID.fullmatch(name) or barcode_patient(name)) and not is_gene(name)


def is_clinical(name: str) -> bool:
    """Tell whether a name stands for something known of a sample, such as ``OS.time``."""
    if _CLINICAL_WORDS.isdisjoint(_NOT_A_WORD.split(name.casefold())):
        return False
    is_numbered = name[-1].isdigit() or name == "Y_RNA"
    return not is_numbered and not (name.isupper() and is_gene(name))


def names_ids(name: str) -> bool:
    """Tell whether a name is a usual heading for a column of ids."""
    return names_genes(name) or names_samples(name) or names_patients(name) or names_any_id(name)


def share(names: Sequence[str], test: Callable[[str], object]) -> float:
    """Return the share of names that pass a test, judged by a few hundred of them."""
    chosen = [name for name in names[:: len(names) // 300 + 1] if name]
    return sum(bool(test(name)) for name in chosen) / max(1, len(chosen))
