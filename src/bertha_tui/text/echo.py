"""Showing a line as it is edited, with nothing but characters, backspaces and new rows."""

from bertha_tui.terminal.width import cropped, letters, text_width


class Echo:
    """A backspace cannot go up a row, so when the cursor leaves one row it is given a new one."""

    def __init__(self) -> None:
        # Where in the line the terminal's current row starts, what it shows, and the cursor's cell.
        self._start, self._shown, self._column = 0, "", 0

    def update(self, text: str, cursor: int, width: int) -> str:
        """What to send so that the terminal shows this text, with its cursor at this index."""
        sent = ""
        if cursor < self._start:
            sent = self.end_row()
            self._start = cursor - len(cropped(text[:cursor][::-1], width // 2))
        while text_width(text[self._start : cursor]) > width:
            row = cropped(text[self._start :], width) or text[self._start]
            start = self._start + len(row)
            sent += self._draw(row, row) + self.end_row()
            self._start = start
        return sent + self._draw(cropped(text[self._start :], width), text[self._start : cursor])

    def end_row(self) -> str:
        """Go to a fresh row. The next update shows its line from the start."""
        self._start, self._shown, self._column = 0, "", 0
        return "\r\n"

    def _draw(self, row: str, before_cursor: str) -> str:
        old, new = letters(self._shown), letters(row)
        kept = 0
        while kept < min(len(old), len(new)) and old[kept] == new[kept]:
            kept += 1
        while text_width("".join(new[:kept])) > self._column:
            kept -= 1  # The only way to the right is to write the letters again.
        column = text_width(before_cursor)
        if row == self._shown:
            new = letters(before_cursor) if column > self._column else new[:kept]
        sent = "\b" * (self._column - text_width("".join(new[:kept]))) + "".join(new[kept:])
        rubbed_out = " " * (text_width(self._shown) - text_width(row))
        sent += rubbed_out + "\b" * (text_width("".join(new) + rubbed_out) - column)
        self._shown, self._column = row, column
        return sent
