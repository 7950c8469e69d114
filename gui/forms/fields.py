"""The controls for plain values: switches, choices, numbers and text."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from analysis.errors import InputError
from analysis.settings import Option
from analysis.wording import listed
from gui.widgets import column, literal, tooltip

AUTOMATIC = "automatic"


class Field(QWidget):
    """One setting's control. ``edited`` is sent for the user's changes, never the program's."""

    edited = Signal()
    #: The user's input could not be read, and why.
    refused = Signal(str)

    def __init__(self, control: QWidget) -> None:
        super().__init__()
        self.control = control
        self.lines = column(control, spacing=4)
        self.setLayout(self.lines)

    def value(self) -> Any:
        """Return the value as the settings class takes it, or raise ``InputError``."""
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        """Show a value."""
        raise NotImplementedError


class Combo(QComboBox):
    """A combo box that long items do not widen, and that scrolling past it does not change."""

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=8, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        #: Text that the closed box shows in place of the current item's.
        self.face = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text, room = self.face or self.currentText(), self.width() - 36
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 640))
        super().showPopup()


class _Spin(QSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SwitchField(Field):
    """Yes or no."""

    control: QCheckBox

    def __init__(self, text: str) -> None:
        super().__init__(QCheckBox(literal(text)))
        self.control.clicked.connect(self.edited)

    def value(self) -> bool:
        return self.control.isChecked()

    def set_value(self, value: bool) -> None:
        self.control.setChecked(value)


class ChoiceField(Field):
    """One of several values."""

    control: Combo

    def __init__(self, choices: Mapping[Any, str]) -> None:
        super().__init__(Combo())
        self._values: list[Any] = []
        self.set_choices(choices)
        self.control.activated.connect(self.edited)

    def set_choices(self, choices: Mapping[Any, str]) -> None:
        """Offer these values, each with its label. The first becomes the current one."""
        self._values = list(choices)
        self.control.clear()
        self.control.addItems(list(choices.values()))

    def value(self) -> Any:
        return self._values[self.control.currentIndex()] if self._values else None

    def set_value(self, value: Any) -> None:
        if value not in self._values:
            self._values.append(value)
            self.control.addItem(str(value))
        self.control.setCurrentIndex(self._values.index(value))


class TickMenu(QMenu):
    """A menu that stays open while its entries are ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        action = self.actionAt(event.position().toPoint())
        if action is not None and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)


class _MenuCombo(Combo):
    def __init__(self) -> None:
        super().__init__()
        self.menu = TickMenu(self)
        self.addItem("")

    def showPopup(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class SeveralField(Field):
    """Any number of several values, ticked in a menu."""

    control: _MenuCombo

    def __init__(self, choices: Mapping[str, str]) -> None:
        super().__init__(_MenuCombo())
        self._value: tuple[str, ...] = ()
        #: What it means to choose none.
        self.if_empty = "none chosen"
        self.set_choices(choices)
        self.control.menu.triggered.connect(lambda action: self._toggle(action.data()))

    def set_choices(self, choices: Mapping[str, str]) -> None:
        """Offer these values, each with its label."""
        self._choices = choices
        self.control.menu.clear()
        for value, text in choices.items():
            action = self.control.menu.addAction(literal(text))
            action.setCheckable(True)
            action.setData(value)

    def value(self) -> tuple[str, ...]:
        return self._value

    def set_value(self, value: tuple[str, ...]) -> None:
        self._value = value
        for action in self.control.menu.actions():
            action.setChecked(action.data() in value)
        names = [self._choices.get(each, each) for each in value]
        text = listed(names) or self.if_empty
        self.control.setItemText(0, f"{len(names)} chosen: " * (len(names) > 2) + text)
        self.control.setToolTip(tooltip(listed(names, 50)))

    def _toggle(self, value: str) -> None:
        chosen = set(self._value) ^ {value}
        self.set_value(tuple(each for each in self._choices if each in chosen))
        self.edited.emit()


class IntegerField(Field):
    """A whole number. If it is optional, the step below the smallest means automatic."""

    control: QSpinBox

    def __init__(self, option: Option, optional: bool) -> None:
        super().__init__(_Spin())
        self.control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._lowest = int(option.minimum or 0)
        highest = 2**31 - 1 if option.maximum is None else int(option.maximum)
        self.control.setRange(self._lowest - optional, highest)
        self.control.setSpecialValueText(AUTOMATIC * optional)
        self.control.setKeyboardTracking(False)
        self.control.valueChanged.connect(self.edited)

    def value(self) -> int | None:
        with QSignalBlocker(self.control):
            self.control.interpretText()
        return None if self.control.value() < self._lowest else self.control.value()

    def set_value(self, value: int | None) -> None:
        with QSignalBlocker(self.control):
            self.control.setValue(self._lowest - 1 if value is None else value)


class TextField(Field):
    """A value that is typed, with a function each way between it and its text."""

    control: QLineEdit

    def __init__(
        self, parse: Callable[[str], Any], show: Callable[[Any], str], placeholder: str = ""
    ) -> None:
        super().__init__(QLineEdit(placeholderText=placeholder))
        self._parse, self._show = parse, show
        self.control.editingFinished.connect(self.edited)

    def value(self) -> Any:
        return self._parse(self.control.text().strip())

    def set_value(self, value: Any) -> None:
        self.control.setText("" if value is None else self._show(value))
        self.control.setCursorPosition(0)


def number_field(option: Option, optional: bool) -> TextField:
    """Return a field for a decimal number, which takes a point or a comma, and a share in %."""
    is_share = option.maximum is not None and option.maximum <= 1

    def parse(text: str) -> float | None:
        if optional and not text:
            return None
        number = text.removesuffix("%") if is_share else text
        try:
            return float(number.replace(",", ".")) / (1 if number == text else 100)
        except ValueError:
            raise InputError(f"{option.label}: {text!r} is not a number. Type one.") from None

    return TextField(parse, "{:.15g}".format, AUTOMATIC * optional)
