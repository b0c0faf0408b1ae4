"""MTurk writes a true-or-false column for each radio button. Together, the buttons of a question give one answer."""

import numpy as np

from crowdsim.tables import Column


def joined_buttons(columns: list[Column], names: list[str]) -> list[Column]:
    """The questions that these columns answer. `names` are theirs without MTurk's prefix.

    A button is named `question.option` or `option.on`, and no two buttons of a question are ever both true.
    """
    questions: list[Column] = []
    groups: list[tuple[str, dict[str, Column]]] = []
    for column, name in zip(columns, names, strict=True):
        question, _, option = name.rpartition(".") if "." in name else name.rpartition(" ")
        if option.lower() == "on":
            question, option = "", question
        if not option or not {value.lower() for value in column.values} <= {"true", "false", ""}:
            questions.append(column)
            continue
        for other, buttons in groups:
            if other == question and not any(np.any(_is_on(column) & _is_on(each)) for each in buttons.values()):
                buttons[option] = column
                break
        else:
            groups.append((question, {option: column}))
    return questions + [_answer(question, buttons) for question, buttons in groups]


def _is_on(button: Column) -> np.ndarray:
    return button.where(lambda cell: cell.lower() == "true")


def _answer(question: str, buttons: dict[str, Column]) -> Column:
    if len(buttons) == 1:  # a box to tick
        return next(iter(buttons.values()))
    pressed = np.array([_is_on(button) for button in buttons.values()])
    codes = np.where(pressed.any(axis=0), pressed.argmax(axis=0), len(buttons)).astype(np.int32)
    answer = Column(f"Answer.{question or '/'.join(buttons)}", [*buttons, ""], codes)
    return answer.take(np.arange(len(codes)))
