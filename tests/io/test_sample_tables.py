import pytest

from analysis.io.reading import join_samples, read_dataset, read_samples
from analysis.sample_ids import barcode_group, barcode_patient, barcode_sample_type, match_samples
from tests.io.checks import by_gene, column, noted, refusal

TUMOUR, NORMAL, OTHER = "TCGA-05-4244-01A-01R", "TCGA-05-4244-11A-01R", "TCGA-44-2655-01A-01R"
GROUPS = {"S1": "patient", "S2": "control", "S3": "patient"}


@pytest.fixture
def matrix(write):
    def matrix(*samples):
        samples = samples or GROUPS
        rows = [[gene, *range(at, at + len(samples))] for at, gene in enumerate(["TP53", "MYC"], 2)]
        return write("m.tsv", [["gene", *samples], *rows])

    return matrix


@pytest.mark.parametrize(
    "text",
    [
        "sample,group\nS3,patient\nS1,patient\nS2,control\n",
        "group;Probe Nr\npatient;S1\ncontrol;S2\npatient;S3\n",
        ",group\nS1,patient\nS2,control\nS3,patient\n",
        "Our samples\nsample,group\n s1 , patient\nS2,control\nS3,PATIENT \n",
        "Study 7, spring\nsample,group\nS1,patient\nS2,control\nS3,patient\nS3,patient\n",
        '"group"\n"S1" "patient"\n"S2" "control"\n"S3" "patient"\n',
        '"sample"\t"group"\n"1"\t"S1"\t"patient"\n"2"\t"S2"\t"control"\n"3"\t"S3"\t"patient"\n',
        '"","sample","group"\n"1","S1","patient"\n"2","S2","control"\n"3","S3","patient"\n',
        "S1,patient\nS2,control\nS3,patient\n",
        "sample,S1,S2,S3\ngroup,patient,control,patient\n",
        "file,group\n/a/S1.bam,patient\nS2.sorted.bam,control\nS3.counts.txt,patient\n",
    ],
)
def test_sample_tables_are_matched_by_id(write, matrix, text):
    dataset = read_dataset(matrix(), write("s.csv", text))
    assert dataset.samples.to_dict() == {"group": GROUPS}


def test_row_numbers_are_not_taken_for_ids(write, matrix):
    table = write("s.csv", ",sample,group\n1,3,c\n2,1,a\n3,2,b\n")
    assert column(read_dataset(matrix(1, 2, 3), table), "group") == {"1": "a", "2": "b", "3": "c"}


def test_spellings_of_a_class_merge_but_na_and_none_stay(write, matrix):
    rows = zip("ABCDEF", ["Tumor", "tumor", "TUMOR ", "Tumor", "NA", "None"], strict=True)
    table = write("s.tsv", [["sample", "group", "age"], *([*row, "NA"] for row in rows), "Gx5"])
    dataset = read_dataset(matrix(*"ABCDEFG"), table)
    assert dataset.samples["group"].tolist() == [*["Tumor"] * 4, "NA", "None", "x"]
    assert dataset.samples["age"].tolist() == [*[""] * 6, "5"]


def test_an_unquoted_na_from_r_is_missing(write, matrix):
    table = write("s.csv", '"sample","group"\n"S1","a"\n"S2",NA\n"S3","b"\n')
    assert column(read_dataset(matrix(), table), "group")["S2"] == ""


def test_numbers_in_a_sample_table_are_written_plainly(write, matrix):
    table = write("s.csv", "sample;time;event;code\nS1;12,5;1,0;007\nS2;#N/A;0;008\nS3;3;1;9\n")
    assert read_dataset(matrix(), table).samples.to_dict("list") == {
        "time": ["12.5", "", "3"],
        "event": ["1", "0", "1"],
        "code": ["007", "008", "9"],
    }


def test_samples_in_one_file_only_are_left_out_and_listed(write, matrix):
    table = write("s.csv", "sample,group\nS3,a\nS9,b\nS1,b\n")
    dataset = read_dataset(matrix(), table)
    assert (by_gene(dataset)["TP53"], noted(dataset, "dropped")) == ([2, 4], {"S2", "S9"})
    kept = join_samples(read_dataset(matrix()), read_samples(table), keep_unlisted=True)
    assert column(kept, "group") == {"S1": "b", "S2": "", "S3": "a"}


def test_new_samples_stack_and_new_columns_join(write, matrix):
    tables = [
        write("ages.csv", "patient,age\nP1,50\nP2,60\n"),
        write("a.csv", "sample,group,patient\nS1,a,P1\nS2,b,p1\n"),
        write("b.csv", "Sample,Group,patient\nS3,a,P2\nS4,b,P1\n"),
    ]
    dataset = read_dataset(matrix(), tables)
    assert dataset.samples.to_dict("list") == {
        "group": ["a", "b", "a"],
        "patient": ["P1", "P1", "P2"],
        "age": ["50", "50", "60"],
    }
    assert [source.name for source in dataset.sources] == ["m.tsv", "ages.csv", "a.csv", "b.csv"]


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["sample,group\nA,a\nB,b\n"], ["share no sample id", "A and B", "S1"]),
        (["sample,group\nS1,a\nS2,b\nS1,b\n"], ["rows 2 and 4", "'S1'", "'group'"]),
        (["sample,group\nS1,a\n", "sample,group\nS1,b\n"], ["1.csv", "'S1'", "conflicting"]),
        (["sample,group\nS1,a\nS2,b\nS3,a,b\n"], ["row 4", "more cells"]),
        ([""], ["empty"]),
    ],
)
def test_bad_sample_tables_are_refused(write, matrix, texts, words):
    tables = [write(f"{number}.csv", text) for number, text in enumerate(texts)]
    message = refusal(read_dataset, matrix(), tables)
    assert [word for word in ["0.csv", *words] if word not in message] == []


def test_barcodes_alone_give_group_and_patient_until_a_table_does(write, matrix):
    dataset = read_dataset(matrix(TUMOUR, NORMAL.replace("-", "."), OTHER))
    assert dataset.samples.to_dict("list") == {
        "patient": ["TCGA-05-4244", "TCGA-05-4244", "TCGA-44-2655"],
        "group": ["tumour", "normal", "tumour"],
    }
    table = write("s.csv", "patient,condition\ntcga-05-4244,smoker\ntcga-44-2655,never\n")
    joined = join_samples(dataset, table)
    assert joined.samples["condition"].tolist() == ["smoker", "smoker", "never"]
    assert joined.samples.equals(read_dataset(table.with_name("m.tsv"), table).samples)


def test_a_patients_row_never_calls_a_normal_sample_a_tumour(write, matrix):
    table = write("s.csv", "sample,group\nTCGA-05-4244,Tumor\nTCGA-44-2655,Tumor\n")
    dataset = read_dataset(matrix(TUMOUR, NORMAL, OTHER), table)
    assert dataset.samples.index.tolist() == [TUMOUR, OTHER]


def test_a_column_of_subjects_names_the_patients(write, matrix):
    table = write("s.csv", "sample,Subject ID\nS1,ab-1\nS2,AB.1\nS3,ab-11\n")
    assert len(set(read_dataset(matrix(), table).samples["patient"])) == 2


def test_simulated_data_is_known_by_its_source_or_its_name(write, matrix):
    assert not read_dataset(matrix()).simulated
    assert read_dataset(matrix(), write("s.csv", "sample,source\nS1,simulated\n")).simulated
    assert read_dataset(write("simulated_1.tsv", matrix().read_text())).simulated


@pytest.mark.parametrize(
    ("wanted", "known", "found"),
    [
        (["X1023", "a.b", "s1"], ["S1", "a-b", "1023"], [2, 1, 0]),
        (["007", "7"], ["7"], [-1, 0]),
        (["ab"], ["AB", "Ab"], [-1]),
        (["ab", "AB"], ["AB"], [-1, 0]),
        (["GSM12_lung"], ["GSM1", "GSM12"], [1]),
        (["TCGA.05.4244.01"], [NORMAL, TUMOUR], [1]),
        (["TCGA-05-4244"], [NORMAL, TUMOUR], [-1]),
        ([TUMOUR, NORMAL], ["TCGA-05-4244"], [-1, -1]),
        ([TUMOUR], ["TCGA-05-4244", "TCGA-05-4244-01"], [1]),
    ],
)
def test_ids_match_only_when_the_match_is_unique(wanted, known, found):
    assert match_samples(wanted, known).tolist() == found


def test_barcodes_are_taken_apart():
    parts = barcode_patient, barcode_sample_type, barcode_group
    assert [part("tcga.05.4244.11a") for part in parts] == ["TCGA-05-4244", "11", "normal"]
    assert [part("S-05-4244-01") for part in parts] == ["", "", ""]


def test_a_table_read_beforehand_is_among_the_sources(write):
    dataset = read_dataset(write("x.tsv", [["gene", "S1", "S2"], ["TP53", 1, 2], ["EGFR", 3, 4]]))
    tables = read_samples(write("clinical.tsv", [["sample", "sex"], ["S1", "f"], ["S2", "m"]]))
    names = [source.name for source in join_samples(dataset, tables).sources]
    assert names == ["x.tsv", "clinical.tsv"]
