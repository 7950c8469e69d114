"""Save a locked model, and the list of genes that its assay must measure."""

from functools import partial

from PySide6.QtWidgets import QWidget

from analysis.model import Model, save_model
from gui.dialogs import choose_target
from gui.saving import export_table, save
from gui.session import Session


def save_locked(parent: QWidget, session: Session, model: Model) -> None:
    """Ask for a file, and write the model to it. Score patient then uses this model."""
    if path := choose_target(parent, "Lock the model", "model", {".json": "Panelsmith model"}):
        save(session, path, partial(save_model, model))
        if model != session.project.model:
            session.drop_result("predict")
            session.set_project(session.project.changed(model=model))


def export_assay(parent: QWidget, session: Session, model: Model) -> None:
    """Ask for a file, and write the ids of every gene that the model needs."""
    export_table(parent, session, "assay genes", model.assay_genes())
