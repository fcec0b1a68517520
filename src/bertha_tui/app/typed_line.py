"""A line being typed on a screen: how it looks, and what Escape does to it."""

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.spans import Line, Span, Target, fitted
from bertha_tui.terminal.line_editor import LineEditor
from bertha_tui.terminal.width import cropped


class Caret(Target, frozen=True):
    """Marks the cell on which the terminal's own cursor is to rest."""


class TypedLine(LineEditor):
    """One Escape never drops typed text, as it may be just the first byte of a delayed key.

    Were the line to close then, the rest of what is being typed would be taken for commands.
    """

    is_escape_pending = False

    def confirm_escape(self) -> None:
        """Refuse the first Escape on a line that holds text. Any other input starts again."""
        if self.text and not self.offered and not self.is_escape_pending:
            self.is_escape_pending = True
            raise Refusal("half_typed", "Press Esc again to drop this line, or go on typing.")

    def drawn(self, width: int) -> Line:
        shown, column = self.window(width - 2)
        before = cropped(shown, column)
        spans = [Span(f" {before}", "field"), Span(shown[len(before) :] or "_", "field", Caret())]
        return fitted(spans, width, "field")
