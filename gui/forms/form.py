"""A form for any settings class, made from the declarations of its fields."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from analysis.errors import InputError
from analysis.outcome import MAX_CLASSES, class_names
from analysis.settings import Option, Settings, parse_sizes, write_sizes
from gui.forms.fields import (
    AUTOMATIC,
    ChoiceField,
    Field,
    IntegerField,
    SeveralField,
    SwitchField,
    TextField,
    number_field,
)
from gui.forms.gene_fields import GeneSetsField, GenesField
from gui.jobs import Jobs
from gui.widgets import Banner, Fold, column, frame, label, tooltip


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))


def _field_for(option: Option, hint: Any, jobs: Jobs) -> Field:
    optional = NoneType in get_args(hint)
    plain = get_args(hint)[0] if optional else hint
    match option.kind:
        case "column" | "value":
            return ChoiceField({})
        case "columns":
            return SeveralField({})
        case "genes":
            return GenesField(jobs, option.label)
        case "gene sets":
            return GeneSetsField(jobs, option.label)
        case "sizes":
            return TextField(parse_sizes, write_sizes, "1-20, or 3,5,10")
        case "texts":
            return TextField(_split, "; ".join, "separate with ;")
    if option.choices and get_origin(plain) is tuple:
        return SeveralField(option.allowed())
    if option.choices:
        return ChoiceField(({None: AUTOMATIC} if optional else {}) | dict(option.allowed()))
    if plain is bool:
        if optional:
            return ChoiceField({None: AUTOMATIC, True: "yes", False: "no"})
        return SwitchField(option.label)
    if plain is int:
        return IntegerField(option, optional)
    if plain is float:
        return number_field(option, optional)
    if optional:
        return TextField(lambda text: text or None, str, AUTOMATIC)
    return TextField(str, str)


class SettingsForm(QWidget):
    """Edits some or all fields of a settings object, and keeps the others as they are.

    Parameters
    ----------
    names
        The fields to show, in order. The default is all of them.
    basic
        The fields that stand above the Advanced fold. The default follows the declarations.
    fields
        Controls to use in place of the generated ones, by field name.
    """

    #: The user changed the settings, and they are valid.
    edited = Signal(object)

    def __init__(
        self,
        jobs: Jobs,
        settings: Settings,
        names: Collection[str] | None = None,
        basic: Collection[str] | None = None,
        fields: Mapping[str, Field] | None = None,
    ) -> None:
        super().__init__()
        declared = settings.options()
        self._options = {name: declared[name] for name in (declared if names is None else names)}
        self._hints = get_type_hints(type(settings))
        self._samples = pd.DataFrame()
        #: Columns that a ``value`` field refers to and that are not among these settings.
        self.context: dict[str, str | None] = {}
        self.fields: dict[str, Field] = {}
        self.rows: dict[str, QWidget] = {}
        self.problem = Banner("error")
        self.advanced = Fold("Advanced")
        layout = self._layout = column(spacing=10)
        self.setLayout(layout)
        for name, option in self._options.items():
            given = (fields or {}).get(name)
            self._add(name, given or _field_for(option, self._hints[name], jobs))
            is_basic = not option.advanced if basic is None else name in basic
            (layout if is_basic else self.advanced.content).addWidget(self.rows[name])
        layout.insertWidget(0, self.problem)
        layout.addWidget(self.advanced)
        self.advanced.setVisible(bool(self.advanced.content.count()))
        self.set_settings(settings)

    def _add(self, name: str, field: Field) -> None:
        option = self._options[name]
        titles = [] if isinstance(field, SwitchField) else [label(option.label, "field")]
        self.fields[name], self.rows[name] = field, frame(column(*titles, field, spacing=3))
        self.rows[name].setToolTip(tooltip(option.help))
        field.control.setAccessibleName(option.label)
        field.control.setAccessibleDescription(option.help)
        field.edited.connect(self._field_edited)
        field.refused.connect(self.problem.say)

    def retitle(self, name: str, text: str) -> None:
        """Give a field a label that suits this page better than its declared one."""
        self.rows[name].findChildren(QLabel)[0].setText(text)

    def hint(self, name: str, text: str) -> None:
        """Say in an empty field what leaving it empty does."""
        self.fields[name].control.setProperty("placeholderText", text)

    def add_above_advanced(self, widget: QWidget) -> None:
        """Show a widget after the basic fields."""
        self._layout.insertWidget(self._layout.count() - 1, widget)

    def settings(self) -> Any:
        """Return the settings as they stand, or raise ``InputError`` for an unusable value."""
        return replace(self._settings, **self.values())

    def values(self) -> dict[str, Any]:
        """Return the shown fields alone."""
        return {name: field.value() for name, field in self.fields.items()}

    def set_settings(self, settings: Settings) -> None:
        """Show other values."""
        self._settings = settings
        self.problem.say("")
        for name, field in self.fields.items():
            self._offer(name)
            field.set_value(getattr(settings, name))

    def set_samples(self, samples: pd.DataFrame) -> None:
        """Give the sample table whose columns and values the fields offer."""
        if samples is not self._samples:
            self._samples = samples
            self.set_settings(self._settings)

    def _offer(self, name: str) -> None:
        option, field = self._options[name], self.fields[name]
        if option.kind == "value":
            source = getattr(self._settings, option.of, None) or self.context.get(option.of)
            known = class_names(self._samples[source]) if source in self._samples else []
            offered = known[: 4 * MAX_CLASSES]
        elif option.kind in ("column", "columns"):
            offered = list(self._samples.columns)
        else:
            return
        choices: dict[Any, str] = {each: each for each in offered}
        if isinstance(field, ChoiceField):
            optional = NoneType in get_args(self._hints[name])
            field.set_choices(({None: AUTOMATIC} if optional else {}) | {"": "none"} | choices)
        elif isinstance(field, SeveralField):
            field.set_choices(choices)

    def _field_edited(self) -> None:
        try:
            settings = self.settings()
        except InputError as error:
            self.problem.say(str(error))
            return
        self.problem.say("")
        if settings == self._settings:
            return
        # A value of one column means nothing in another.
        orphans = {
            name: getattr(type(settings), name)
            for name, option in self._options.items()
            if getattr(settings, option.of, None) != getattr(self._settings, option.of, None)
        }
        self._settings = replace(settings, **orphans)
        if orphans:
            self.set_settings(self._settings)
        self.edited.emit(self._settings)
