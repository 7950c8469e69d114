import numpy as np
import pandas as pd
import pytest

from analysis.io.layers import find_layers


def write(path, feature="ENSG000001000", sample="TCGA-AA-00{}-01"):
    values = np.random.default_rng(0).normal(size=(30, 12))
    features = pd.Index([f"{feature}{n:02d}" for n in range(30)], name="gene")
    pd.DataFrame(values, features, [sample.format(n + 10) for n in range(12)]).to_csv(path)


@pytest.mark.parametrize(
    ("name", "how", "is_layer"),
    [
        ("a.csv", {"feature": "cg000000", "sample": "TCGA-AA-00{}"}, True),
        ("methylation.csv", {}, True),
        ("tpm.csv", {}, False),
        ("cohort.csv", {"feature": "ILMN_", "sample": "GSM{}"}, False),
        ("normals.csv", {"feature": "ILMN_", "sample": "TCGA-AA-00{}-11"}, False),
    ],
)
def test_layers_measure_other_things_in_the_same_patients(tmp_path, name, how, is_layer):
    write(mrna := tmp_path / "mrna.csv")
    write(other := tmp_path / name, **how)
    for paths in ([tmp_path], [other, mrna]):
        found = find_layers(paths)
        assert (found and found.expression) == ((mrna, other) if is_layer else None)


def test_a_cbioportal_study_stays_one_download(tmp_path):
    write(tmp_path / "data_mrna.txt")
    write(tmp_path / "data_cna.txt")
    assert find_layers([tmp_path])
    (tmp_path / "data_clinical_sample.txt").touch()
    assert find_layers([tmp_path]) is None
