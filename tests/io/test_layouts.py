import tarfile

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from analysis.gene_names import annotate
from analysis.io.probes import comparable_with
from analysis.io.reading import read_dataset
from analysis.io.sorting import sort_files
from cli.commands import run_command
from tests.io.checks import by_gene, column, noted, refusal

TP53, EGFR = "ENSG00000141510.18", "ENSG00000146648.20"
SERIES = """!Series_title\t"Lung"
!Series_supplementary_file\t"ftp://geo/GSE1_counts.txt.gz"

!Sample_title\t"lung A"\t"lung B"
!Sample_geo_accession\t"GSM1"\t"GSM2"
!Sample_characteristics_ch1\t"tissue: tumor"\t"age: 61"
!Sample_characteristics_ch1\t"age: 50"\t"Tissue: normal"
!Sample_characteristics_ch1\t""\t"time: 10:30"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
{}!series_matrix_table_end
"""
BETA_COLUMNS = ["Beta_value", "Gene_Symbol", "Chromosome", "Genomic_Coordinate"]
PROBES = '"7157"\t5.5\tnull\n"1007"\t7\t8\n'


def test_a_series_matrix_brings_its_characteristics_in_any_order(write):
    dataset = read_dataset(write("GSE1_series_matrix.txt.gz", SERIES.format(PROBES)))
    assert by_gene(dataset) == {"7157": [5.5, None], "1007": [7, 8]}
    assert dataset.samples.drop(columns="title").to_dict("list") == {
        "tissue": ["tumor", "normal"],
        "age": ["50", "61"],
        "time": ["", "10:30"],
    }
    assert dataset.genes["symbol"].tolist() == ["7157", "1007"]


@pytest.mark.parametrize(
    "platform",
    [
        "#ID = probe\nID\tGene Symbol\tENTREZ_GENE_ID\n1007\tDDR1 /// MIR4640\t780 /// 1\n"
        "7157\tSDPR\t8436\n",
        "^Annotation\n!platform_table_begin\nID\tGene title\tGene symbol\tGene ID\n"
        '7157\t5" end\tSDPR\t8436\n1007\tkinase\tDDR1///MIR4640\t\n!platform_table_end\n',
        "^PLATFORM = GPL1\n!platform_table_begin\nID\tgene_assignment\n"
        "7157\tNM_1 // SDPR // serum, deprived // 8436\n1007\tNM_2 // DDR1 // a /// b\n9\t---\n"
        "!platform_table_end\n^SAMPLE = GSM1\nID_REF\tVALUE\tCALL\n",
    ],
    ids=["full table", "annot", "family soft"],
)
def test_a_platform_table_names_the_probes(write, platform):
    paths = write("GSE1_series_matrix.txt", SERIES.format(PROBES)), write("GPL1.txt", platform)
    assert read_dataset(paths[0], genes=paths[1]).genes["symbol"].tolist() == ["CAVIN2", "DDR1"]
    assert sort_files(paths).genes == (paths[1],)


def test_an_rna_seq_series_points_to_its_supplement_and_annotates_it(write, tmp_path):
    series = write("GSE1_series_matrix.txt", SERIES.format(""))
    for path in (series, tmp_path):
        assert "supplementary file (GSE1_counts.txt.gz)" in refusal(read_dataset, path)
    counts = write("GSE1_counts.txt.gz", "gene\tlung.B\tlung.A\nTP53\t1\t2\nEGFR\t3\t40\n")
    for dataset in (read_dataset(counts, series), read_dataset(tmp_path)):
        assert column(dataset, "tissue") == {"lung.B": "normal", "lung.A": "tumor"}


def test_a_series_matrix_without_its_last_line_is_cut_off(write):
    path = write("GSE1.txt", SERIES.format(PROBES).removesuffix("!series_matrix_table_end\n"))
    assert "row 12 (1007)" in (message := refusal(read_dataset, path)) and "cut off" in message


def star_file(first, second):
    return [
        ["# gene-model: GENCODE v36"],
        ["gene_id", "gene_name", "gene_type", "unstranded", "stranded_first", "tpm_unstranded"],
        ["N_unmapped", "", "", 900, 900, ""],
        [TP53, "TP53", "protein_coding", first, 1, 0.5],
        [EGFR, "EGFR", "protein_coding", second, 1, 0.5],
    ]


@pytest.fixture
def cart(write):
    """A GDC download in the layout of 2025."""
    sheet = [["File ID", "File Name", "Case ID", "Sample ID", "Tissue Type"]]
    for number, sample in enumerate(["C1-01", "C1-02", "C2-01", "C2-01"]):
        name = f"f{number}.rna_seq.augmented_star_gene_counts.tsv"
        write(f"cart/id{number}/{name}", star_file(10 + number, 20 + number))
        tissue = "Normal" if sample.endswith("2") else "Tumor"
        sheet.append([f"id{number}", name, f"{sample[:2]}, {sample[:2]}", sample, tissue])
    write("cart/id0/logs/f0.parcel", "\0" * 9)
    write("cart/MANIFEST.txt", [["id", "filename", "size"], ["id0", "f0", 5]])
    write("cart/id9/f9.mirbase21.mirnas.quantification.txt", "miRNA_ID\tread_count\nhsa-let-7\t5\n")
    write("cart/gdc_sample_sheet.tsv", sheet)
    write(
        "cart/clinical/follow_up.tsv",
        "cases.case_id\tcases.submitter_id\tfollow_ups.days_to_follow_up\nu2\tC2\t900\nu2\tC2\t95\n",
    )
    names = "cases.case_id cases.submitter_id demographic.vital_status demographic.days_to_death"
    more = "days_to_last_follow_up", "diagnosis_is_primary_disease", "stage"
    clinical = [
        [*names.split(), *(f"diagnoses.{name}" for name in more), "treatments.treatment_type"],
        ["u1", "C1", "Dead", 300, 100, "true", "II", "Radiation"],
        ["u1", "C1", "Dead", 300, "'--", "false", "IV", "Drugs"],
        ["u2", "C2", "Alive", "'--", 400, "true", "I", "Radiation"],
        ["u2", "C2", "Alive", "'--", 400, "true", "I", "Drugs"],
    ]
    return write("cart/clinical/clinical.tsv", clinical).parents[1]


@pytest.mark.parametrize("packed", [False, True])
def test_a_gdc_cart_gives_samples_patients_and_survival(cart, tmp_path, packed):
    with tarfile.open(tmp_path / "cart.tar.gz", "w:gz") as archive:
        archive.add(cart, ".")
    dataset = read_dataset(tmp_path / "cart.tar.gz" if packed else cart)
    assert by_gene(dataset) == {TP53: [10, 11, 12, 13], EGFR: [20, 21, 22, 23]}
    assert dataset.samples.index.tolist() == ["C1-01", "C1-02", "C2-01", "C2-01-2"]
    assert dataset.samples[["patient", "time", "event", "stage"]].to_numpy().tolist() == [
        *[["C1", "300", "1", "II"]] * 2,
        *[["C2", "900", "0", "I"]] * 2,
    ]


def test_a_cart_without_its_sample_sheet_asks_for_it(write, cart):
    path = write("d832db0a-348f-4e28-953a-741192fe0826.tsv", star_file(1, 20))
    assert "sample sheet" in refusal(read_dataset, path, cart / "clinical/clinical.tsv")


def test_loose_files_of_a_cart_are_one_cohort(cart):
    dropped = sort_files([*cart.glob("id[0-3]"), *cart.glob("*.t??"), cart / "clinical"])
    assert (len(dropped.expression), len(dropped.samples), len(dropped.other)) == (4, 2, 1)
    dataset = read_dataset(sorted(dropped.expression), dropped.samples)
    assert dataset.samples.equals(read_dataset(cart).samples)


@pytest.mark.parametrize("lines", [0, 4])
def test_one_damaged_file_of_a_cart_is_named(cart, lines):
    path = next(cart.glob("id2/*.tsv"))
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:lines]))
    assert path.name in refusal(read_dataset, cart)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("{}.htseq.counts.gz", "TP53\t{}\nEGFR\t7\n__no_feature\t900\n"),
        ("{}_ReadsPerGene.out.tab", "N_unmapped\t9\t9\t9\nTP53\t{}\t0\t1\nEGFR\t7\t0\t1\n"),
        ("{}/quant.sf", "Name\tLength\tEffectiveLength\tTPM\tNumReads\nTP53\t9\t8\t.5\t{}\n"
         "EGFR\t9\t8\t.5\t7\n"),
        ("{}.genes.results", "gene_id\ttranscript_id(s)\tlength\texpected_count\tTPM\tFPKM\n"
         "TP53\ta,b\t9\t{}\t1\t1\nEGFR\tc\t9\t7\t1\t1\n"),
        ("{}.txt", "gene\tcount\nTP53\t{}\nEGFR\t7\n"),
    ],
)  # fmt: skip
def test_a_folder_of_one_file_per_sample(write, tmp_path, name, text):
    for sample, count in (("A", 30), ("B", 40)):
        write(name.format(sample), text.format(count))
    write("samples.csv", "sample,group\nB,b\nA,a\n")
    dataset = read_dataset(tmp_path)
    assert by_gene(dataset) == {"TP53": [30, 40], "EGFR": [7, 7]}
    assert column(dataset, "group") == {"A": "a", "B": "b"}


def test_a_cbioportal_study_folder(write, tmp_path):
    for name, value in {"mrna_seq_v2_rsem": 9, "mrna_seq_v2_rsem_zscores": 1, "cna": 2}.items():
        rows = [["Hugo_Symbol", "Entrez_Gene_Id", "A-1", "A-2"], ["TP53", 7157, value, 5]]
        write(f"data_{name}.txt", rows)
    write("meta_study.txt", "name: A study\n")
    write("data_timeline.txt", "PATIENT_ID\tEVENT\nA\tx\nA\ty\n")
    top = "#Identifier\tName\n#Identifier\tText\n#STRING\tSTRING\n#1\t1\n"
    write("data_clinical_patient.txt", top + "PATIENT_ID\tSEX\nA\t[Not Available]\n")
    write("data_clinical_sample.txt", top + "PATIENT_ID\tSAMPLE_ID\nA\tA-1\nA\tA-2\n")
    dataset = read_dataset(tmp_path)
    assert by_gene(dataset) == {"TP53": [9, 5]}
    assert dataset.samples[["patient", "SEX"]].to_numpy().tolist() == [["A", ""]] * 2
    assert "data_cna.txt" in noted(dataset, "dropped")


def test_a_folder_with_rival_matrices_asks_which(write, tmp_path):
    for name in ("lung.csv", "liver.csv"):
        write(name, "gene,A,B\nTP53,1,2\n")
    assert "liver.csv and lung.csv" in refusal(read_dataset, tmp_path)


@pytest.mark.parametrize(
    "rows",
    [
        [["Hybridization REF", "A", "B"], ["gene_id", *["normalized_count"] * 2], ["?|1", 1, 2]],
        [
            ["Hybridization REF", *"AAABBB"],
            ["gene_id", *["raw_count", "scaled_estimate", "transcript_id"] * 2],
            ["?|1", 1, 0.1, "uc1", 2, 0.2, "uc1"],
        ],
        [
            ["Hybridization REF", *"AAAABBBB"],
            ["Composite Element REF", *BETA_COLUMNS * 2],
            ["?|1", 1, "", 3, 500, 2, "", 3, 500],
        ],
        [["gene", "A_count", "B_count", "A_fpkm", "B_fpkm"], ["?|1", 1, 2, 0.1, 0.2]],
        [["ID_REF", "A", "Detection Pval", "B", "Detection Pval"], ["?|1", 1, 0.1, 2, 0.2]],
        [
            ["Geneid", "Chr", "Start", "End", "Strand", "Length", "/a/A.bam", "B/Aligned.out.bam"],
            ["?|1", 1, 50, 90, "+", 40, 1, 2],
        ],
    ],
    ids=["Firehose", "Firehose raw", "Firehose beta", "suffixes", "Illumina", "featureCounts"],
)  # fmt: skip
def test_each_sample_gets_one_column(write, rows):
    dataset = read_dataset(write("m.txt", [*rows, ["SDPR|8436", *rows[-1][1:]]]))
    assert by_gene(dataset) == {"?|1": [1, 2], "SDPR|8436": [1, 2]}
    assert (*dataset.samples.index, dataset.genes["symbol"].iloc[1]) == ("A", "B", "CAVIN2")


GCT = [["#1.2"], [2, 3], ["Name", "Description", *"ABC"], ["p1", 11, 1, 2, 3], ["p2", 12, 4, 5, 6]]


@pytest.mark.parametrize("labels", ["ALL ALL AML", "0 0 1", "x\tx\ty", "1 1 2"])
def test_gct_with_cls(write, tmp_path, labels):
    write("a.gct", GCT)
    write("a.cls", f"3 2 1\n# ALL AML\n{labels}\n")
    dataset = read_dataset(tmp_path)
    assert by_gene(dataset) == {"p1": [1, 2, 3], "p2": [4, 5, 6]}
    assert dataset.samples["class"].tolist() == ["ALL", "ALL", "AML"]


def test_gct_and_cls_must_be_whole(write):
    assert "1 of the 2 rows" in refusal(read_dataset, write("cut.gct", GCT[:-1]))
    classes = write("a.cls", "2 2 1\n# a b\na b\n")
    assert "2 labels" in refusal(read_dataset, write("a.gct", GCT), classes)


def test_a_continuous_cls(write):
    dataset = read_dataset(write("a.gct", GCT), write("a.cls", "#numeric\n#dose\n0.5 1 2\n"))
    assert column(dataset, "dose") == {"A": "0.5", "B": "1", "C": "2"}


def test_gct_1_3_has_annotations_on_both_edges(write):
    rows = [["id", "symbol", "rank", "A", "B"], ["dose", "na", "na", 5, 9], ["p1", "SDPR", 7, 1, 2]]
    dataset = read_dataset(write("a.gct", [["#1.3"], [1, 2, 2, 1], *rows]))
    assert by_gene(dataset) == {"p1": [1, 2]}
    assert (column(dataset, "dose"), *dataset.genes["symbol"]) == ({"A": "5", "B": "9"}, "CAVIN2")


@pytest.mark.parametrize("encoding", ["array", "csr_matrix", "csc_matrix"])
def test_anndata(tmp_path, encoding):
    values, path = np.array([[0, 5], [7, 0], [1, 2]]), tmp_path / "a.h5ad"
    with h5py.File(path, "w") as store:
        if encoding == "array":
            store["X"] = values
        else:
            for name in ("data", "indices", "indptr"):
                store[f"X/{name}"] = getattr(getattr(sparse, encoding)(values), name)
            store["X"].attrs.update({"shape": values.shape, "encoding-type": encoding})
        store.update({"obs/_index": ["A", "B", "C"], "var/_index": ["TP53", "EGFR"]})
        store.update({"obs/group/codes": [1, -1, 0], "obs/group/categories": ["n", "t"]})
        store["obs/age"] = [50.0, np.nan, 1.5]
        store["obs"].attrs.update({"_index": "_index", "column-order": ["group", "age"]})
        store["var"].attrs.update({"_index": "_index", "column-order": []})
    dataset = read_dataset(path)
    assert by_gene(dataset) == {"TP53": [0, 7, 1], "EGFR": [5, 0, 2]}
    assert dataset.samples.to_dict("list") == {"group": ["t", "", "n"], "age": ["50", "", "1.5"]}
    path.write_bytes(path.read_bytes()[:2000])
    assert "cut off" in refusal(read_dataset, path)


def test_cohorts_merge_across_id_systems_and_keep_their_totals(write):
    first = write("lung.csv", f"gene,A,B\n{TP53},1,2\nENSG00000168497.4,3,4\n{EGFR},50,60\n")
    second = write("liver.csv", "gene,C,D\nSDPR,5,6\nMYC,100,100\ntp53,7,8\n")
    dataset = read_dataset([first, second], write("s.csv", "sample,group\nA,a\nC,c\nD,d\n"))
    assert by_gene(dataset) == {TP53: [1, 7, 8], "ENSG00000168497.4": [3, 5, 6]}
    assert dataset.samples["cohort"].tolist() == ["lung", "liver", "liver"]
    assert dataset.totals.tolist() == [54, 112, 114]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gene,C,D\nTP53,1.5,-2\n", "mixed scales"),
        ("gene,C,D\nMYC,1,20\n", "share no gene"),
        ("gene,C,A\nTP53,1,20\n", "'A'"),
    ],
)
def test_cohorts_that_cannot_merge_are_refused(write, text, cause):
    assert cause in refusal(
        read_dataset, [write("a.csv", "gene,A,B\nTP53,1,20\n"), write("b.csv", text)]
    )


def test_a_gene_table_wins_for_types_and_must_fit(write):
    matrix = write("m.csv", f"gene,A,B\n{TP53},1,20\nENSG00000999999.1,3,4\n")
    table = "gene,symbol,gene_type\nENSG00000141510,P53,odd\nENSG00000999999,SDPR,protein-coding\n"
    genes = read_dataset(matrix, genes=write("g.csv", table)).genes
    assert genes[["symbol", "gene_type"]].to_numpy().tolist() == [
        ["TP53", "odd"],
        ["CAVIN2", "protein_coding"],
    ]
    assert "share no gene id" in refusal(
        read_dataset, matrix, genes=write("x.csv", "id,symbol\np,A\n")
    )


def test_dropped_files_are_sorted_by_content(write):
    texts = {
        "expression": ["gene,A,B\nTP53,1,2\n", "id,group,TP53,MYC\nA,a,1,2\nB,b,3,4\n", ""],
        "samples": [
            "sample,group,age,score\nA,a,5,1.5\nB,b,6,2\n",
            "id,time,event\nA,5,1\nB,6,0\n",
        ],
        "genes": [f"gene,symbol,length\n{TP53},TP53,900\n{EGFR},EGFR,800\n"],
    }
    paths = {k: tuple(write(f"{k[::-1]}{n}", t) for n, t in enumerate(v)) for k, v in texts.items()}
    found = sort_files([path for group in paths.values() for path in group])
    assert {kind: getattr(found, kind) for kind in paths} == paths


def array_cohort(write, name, probes):
    """Write a matrix with the values 1.5, 2.5 and so on, and each probe's symbol beside it."""
    rows = [[probe, symbol, at + 1.5, at + 2] for at, (probe, symbol) in enumerate(probes.items())]
    return write(f"{name}.tsv", [["ID_REF", "Gene Symbol", f"{name}1", f"{name}2"], *rows])


def test_probes_become_genes_only_to_meet_another_platform(write):
    probes = {"1_at": "TP53", "2_at": "TP53", "3_at": "SDPR", "4_at": ""}
    first = array_cohort(write, "a", probes)
    assert list(by_gene(read_dataset([first, array_cohort(write, "b", probes)]))) == list(probes)
    other = array_cohort(write, "c", {"ILMN_1": "CAVIN2", "ILMN_2": "TP53", "ILMN_3": "CAVIN2"})
    assert by_gene(read_dataset([first, other])) == {
        "TP53": [2, 2.5, 2.5, 3],
        "CAVIN2": [3.5, 4, 2.5, 3],
    }


def test_numbered_probes_of_two_arrays_are_matched_by_gene(write):
    first = array_cohort(write, "a", {"12": "TP53", "13": "EGFR", "14": ""})
    second = array_cohort(write, "b", {"12": "EGFR", "13": "TP53", "14": ""})
    assert by_gene(read_dataset([first, second])) == {
        "TP53": [1.5, 2, 2.5, 3],
        "EGFR": [2.5, 3, 1.5, 2],
    }


def test_a_models_genes_are_found_among_probes_but_its_probes_are_never_replaced(write):
    array = read_dataset(array_cohort(write, "a", {"1_at": "TP53", "2_at": "TP53", "3_at": "MYC"}))
    assert by_gene(comparable_with(annotate([TP53]), array))["TP53"] == [2, 2.5]
    assert comparable_with(array.genes.iloc[:1], array) is array


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Hybridization REF", "tcga-05-4244", "tcga-05-4249"],
            ["Composite Element REF", "value", "value"],
            ["vital_status", 1, 0],
            ["days_to_death", 300, "NA"],
            ["days_to_last_followup", "NA", 900],
        ],
        [
            [
                "sample",
                "vital_status.demographic",
                "days_to_death.demographic",
                "days_to_last_follow_up.diagnoses",
            ],
            ["TCGA-05-4244-01A", "Dead", 300.0, 20.0],
            ["TCGA-05-4249-01A", "Alive", "", 900.0],
        ],
        [
            ["bcr_patient_barcode", "vital_status", "last_contact_days_to", "death_days_to"],
            ["CDE_ID:2003301", "CDE_ID:5", "CDE_ID:3008273", "CDE_ID:3165475"],
            ["TCGA-05-4244", "Dead", "[Not Available]", 300],
            ["TCGA-05-4249", "Alive", 900, "[Not Applicable]"],
        ],
    ],
    ids=["Firehose", "Xena's GDC hub", "BCR Biotab"],
)
def test_other_sites_clinical_tables_give_survival(write, rows):
    matrix = write("m.csv", "gene,TCGA-05-4244-01A,TCGA-05-4249-01A\nTP53,1,20\n")
    samples = read_dataset(matrix, write("clinical.txt", rows)).samples
    assert samples[["time", "event"]].to_numpy().tolist() == [["300", "1"], ["900", "0"]]
    assert "Composite Element REF" not in samples


@pytest.mark.parametrize(
    ("heading", "scale"), [("RPKM", "linear"), ("expected_count", "counts"), ("Ann", "log")]
)
def test_the_heading_of_a_small_assay_tells_its_scale(write, heading, scale):
    assert read_dataset(write("m.csv", f"gene,{heading}\nTP53,3.5\nEGFR,12.25\n")).scale == scale


def test_a_model_scores_an_array_by_the_means_of_its_probes(write, tmp_path):
    values = np.random.default_rng(0).normal(8, 1, (3, 20)).round(2)
    values[0, ::2] += 4
    rows = dict(zip(["TP53", "MYC", "EGFR"], values, strict=True))
    samples = [f"S{number}" for number in range(20)]
    genes = [["gene", *samples], ["group", *["tumour", "normal"] * 10]]
    genes = write("genes.tsv", genes + [[gene, *row] for gene, row in rows.items()])
    probes = [[f"{gene}_{step}_at", *row + step] for gene, row in rows.items() for step in (-1, 1)]
    array = write("array.tsv", [["ID_REF", *samples], *probes])
    table = write("GPL.tsv", [["ID", "Symbol"], *([p[0], p[0].split("_")[0]] for p in probes)])

    def run(*arguments):
        assert run_command([*map(str, arguments), "--no-report", "--out", str(tmp_path)]) == 0
        return pd.read_csv(tmp_path / "predictions.csv")["score"]

    run("validate", "--expression", genes, "--method", "limma", "--size", 2)
    scoring = "predict", "--model", tmp_path / "model.json", "--expression"
    expected, found = run(*scoring, genes), run(*scoring, array, "--genes", table)
    np.testing.assert_allclose(found, expected, atol=1e-4, equal_nan=False)
