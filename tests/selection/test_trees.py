import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from analysis.selection.trees import grow_forest


@given(classes=st.integers(2, 4), levels=st.sampled_from([3, 10, 1000]), seed=st.integers(0, 99))
def test_trees_on_one_gene_are_those_of_scikit_learn(classes, levels, seed):
    random = np.random.default_rng(seed)
    y = np.arange(60) % classes
    X = (random.integers(-levels, levels, 60) + y)[:, None].astype(np.float32)
    bags = random.integers(40, size=(3, 40))
    forest = grow_forest(X, y, bags, np.arange(60), seed)
    for number, bag in enumerate(bags):
        reference = DecisionTreeClassifier().fit(X[bag], y[bag])
        assert forest.calls[number].tolist() == reference.predict(X).tolist()
        impurity = reference.tree_.impurity * reference.tree_.n_node_samples
        removed = impurity[0] - impurity[reference.tree_.children_left < 0].sum()
        assert forest.gains[forest.trees == number].sum() == pytest.approx(removed, abs=1e-3)


@pytest.mark.parametrize("classes", [2, 3])
def test_importances_and_votes_follow_scikit_learn(classes):
    random = np.random.default_rng(0)
    y = np.arange(200) % classes
    X = random.normal(size=(200, 64)) + y[:, None] * np.geomspace(2, 1e-4, 64)
    forest = grow_forest(X, y, random.integers(100, size=(400, 100)), np.arange(100, 200), 0)
    reference = RandomForestClassifier(400, random_state=0).fit(X[:100], y[:100])
    genes, importances = forest.used_genes(400)
    assert importances == pytest.approx(reference.feature_importances_[genes], abs=0.03)
    votes = forest.running_votes(classes)[-1]
    assert np.abs(votes - reference.predict_proba(X[100:])).mean() < 0.03
    assert set(forest.used_genes(2)[0]) < set(genes)
