import pandas as pd

from analysis.model import load_model
from tests.review.test_review_tab import reviewer  # noqa: F401
from tests.window.driving import user, window  # noqa: F401


def test_a_rejected_gene_is_never_locked_or_listed_unasked(reviewer, tmp_path):  # noqa: F811
    first, *others = reviewer.results["select"].genes["gene"]
    tab = reviewer.go("Validation")
    reviewer.press(tab.run_button)
    assert tab.lock_button.menu() is None and not tab.unedited.text()
    reviewer.go("Panel", "Review")
    reviewer.press("Reject")
    assert "not in this model" in reviewer.go("Score patient").unedited.text()
    assert "unedited" in reviewer.go("Validation").unedited.text()
    for choice, genes in enumerate((others, [first, *others])):
        for name, control in {"model.json": tab.lock_button, "a.csv": tab.assay_button}.items():
            reviewer.will_pick(tmp_path / name)
            control.menu().actions()[choice].trigger()
            reviewer.wait()
        assert [gene.gene for gene in load_model(tmp_path / "model.json").genes] == genes
        assert pd.read_csv(tmp_path / "a.csv")["gene"].tolist() == genes
