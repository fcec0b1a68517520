"""The pane that a wide terminal has room for: the deal's log above, the chat below."""

from bertha_tui.app.spans import Line, Span, wrapped
from bertha_tui.app.widgets.area import Area
from bertha_tui.app.widgets.middle import Centre, chat_lines, last, log_lines


class Side(Area[Centre]):
    def draw(self, model: Centre, width: int, height: int) -> list[Line]:
        inner, upper = width - 3, height * 3 // 5
        log = [[], [Span("This deal", "gold", "v")], *log_lines(model.log, inner, upper - 3)]
        chat = chat_lines(model.chat, inner) or wrapped("Press / to say something.", inner, "dim")
        lines = [*log, *[[]] * (upper - len(log)), [Span("Chat", "gold", "/")]]
        lines += last(chat, height - upper - 1)
        return [[Span("│ ", "dim"), *line] for line in (*lines, *[[]] * height)[:height]]
