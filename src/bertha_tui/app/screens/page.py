"""The base of every screen but the table: widgets that scroll, over a prompt."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.screens.base import BerthaScreen, Bindings
from bertha_tui.app.spans import Target
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.art import Art
from bertha_tui.app.widgets.menu import Density, ItemTarget, Menu, MenuItem
from bertha_tui.app.widgets.scroller import PAGE_ROWS, Scroller, level_columns, rows_needed

FAR = 10**6
# The title bar, the prompt and the key bar.
_FRAME_ROWS = 3
_TWO_COLUMNS_FROM = 74

MOVING: Bindings = [
    Binding("down", "move(1)", "move", key_display="↑↓", tooltip="Move up and down"),
    Binding("up", "move(-1)", show=False),
    Binding("right", "across(1)", show=False),
    Binding("left", "across(-1)", show=False),
    Binding("pagedown", f"leap({PAGE_ROWS})", show=False),
    Binding("pageup", f"leap({-PAGE_ROWS})", show=False),
    Binding("end", f"leap({FAR})", show=False),
    Binding("home", f"leap({-FAR})", show=False),
]
CHOOSE = Binding("enter,space", "choose", "choose", tooltip="Choose the marked row")
BACK = Binding("escape,q", "back", "back")


def columns(*stacks: Sequence[Widget]) -> Widget:
    """Stacks of boxes, side by side."""
    first, *rest = stacks
    others = (VerticalGroup(*stack, classes="gap-before") for stack in rest)
    return HorizontalGroup(VerticalGroup(*first), *others, classes="columns")


def box(widget: Widget, title: str = "") -> Widget:
    """The widget, with a border."""
    widget.border_title = Content(title) if title else None
    return widget.add_class("box")


class PageScreen(BerthaScreen):
    """One cursor goes through the items of all its menus. Without any, the arrows scroll."""

    HARMLESS = frozenset({"move", "across", "leap", "scroll"})
    MOST_DENSITY: ClassVar[Density] = Density.EXPLAINED

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        # The id of the highlighted item.
        self.cursor: Hashable = None
        self.content = VerticalGroup(id="content")
        self.scroller = Scroller(state, self.content)
        self._prompt_bar = Static(id="prompt")
        self._prompt_shown: Sentence | None = None
        self._density = Density.TIGHT
        self._follows_cursor = False

    def compose_body(self) -> ComposeResult:
        for widget in self.compose_content():
            self.content.compose_add_child(widget)
        yield self.scroller
        yield self._prompt_bar

    # A screen overrides those of these that it needs.

    def compose_content(self) -> ComposeResult:
        """The widgets that scroll. They are made again when the window or the theme changes."""
        raise NotImplementedError

    def first_item(self) -> MenuItem:
        return self.items[0]

    def prompt(self) -> Sentence:
        is_unsaid = self.item and self._density < Density.EXPLAINED
        return Sentence(self.item.about if self.item and is_unsaid else "", "strong")

    def urgent_prompt(self) -> Sentence | None:
        if message := self.state.message:
            return Sentence(message.text, "alarm" if message.is_refusal else "turn")
        return None

    @property
    def menus(self) -> list[Menu]:
        return self.content.walk_children(Menu)

    @property
    def items(self) -> list[MenuItem]:
        return [item for menu in self.menus for item in menu.items]

    @property
    def item(self) -> MenuItem | None:
        return next((item for item in self.items if item.id == self.cursor), None)

    @property
    def is_wide(self) -> bool:
        """Whether there is room for two columns."""
        return self.window.width >= _TWO_COLUMNS_FROM

    @property
    def content_width(self) -> int:
        widest = self.content.styles.max_width
        return min(self.window.width - 2, int(widest.value) if widest else FAR)

    async def restyle(self) -> None:
        await self.content.remove_children()
        await self.content.mount_all(self.compose_content())

    async def follow(self) -> None:
        """An item that goes from under the cursor leaves a marker, so that no other slides in."""
        await super().follow()
        before = [(menu, menu.items) for menu in self.menus]
        for menu in self.menus:
            menu.items = list(menu.list_items())
        for menu, items in before if self.item is None else ():
            for index, item in enumerate(items):
                if item.id == self.cursor:
                    menu.items.insert(index, _marker_for(item))
        if self.item is None:
            self.cursor = self.first_item().id if self.items else None

    def update_body(self) -> None:
        for art in self.content.walk_children(Art):
            art.redraw()
        for menu in self.menus:
            menu.display = bool(menu.items or menu.empty)
        self._fit_to_window()
        for menu in self.menus:
            menu.show_items(self._density, self.cursor)
        prompt = self.urgent_prompt() or self.prompt()
        if prompt != self._prompt_shown:
            self._prompt_shown = prompt
            self._prompt_bar.update(Content(prompt.text))
            self._prompt_bar.set_classes(prompt.role if prompt.text else "empty")
        if self._follows_cursor:
            self.call_after_refresh(self._scroll_to_cursor)

    def _fit_to_window(self) -> None:
        """Spread the menus out as far as the window allows, a little above its middle."""
        width, room = self.content_width, self.window.height - _FRAME_ROWS
        for density in reversed(list(Density)[: self.MOST_DENSITY + 1]):
            spare = room - rows_needed(self.content, width, density)
            if spare >= 0:
                break
        self._density = density
        self.content.styles.margin = (max(0, 2 * spare // 5), 0, 0, 0)
        for group in self.content.query_children(".columns"):
            level_columns(group, width, density)

    def subject(self, action: str) -> Hashable:
        if action in ("choose", "click"):
            return self.heading().title, self.cursor if action == "choose" else None
        return super().subject(action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.item is not None if action == "choose" else True

    def action_for(self, target: Target) -> str | None:
        if isinstance(target, ItemTarget):
            return f"click({target.id!r}, {target.value!r})"
        return super().action_for(target)

    def point_at(self, id: Hashable) -> None:
        self.cursor, self._follows_cursor = id, True
        self._scroll_to_cursor()

    def _cursor_rows(self) -> range:
        """The highlighted item's rows, counted from the top of all that scrolls."""
        for menu in self.menus:
            top = menu.content_region.y - self.content.region.y + self.content.styles.margin.top
            target = ItemTarget(self.cursor)
            rows = [y for y, line in enumerate(menu.lines) if line and line[0].target == target]
            if rows:
                return range(top + rows[0], top + rows[-1] + 1)
        return range(0)

    def _scroll_to_cursor(self) -> None:
        if self._follows_cursor and self.scroller.max_scroll_y and (rows := self._cursor_rows()):
            top = max(self.scroller.top, rows.stop + 1 - self.scroller.size.height)
            self.scroller.scroll_to_row(min(top, rows.start - 2))

    def action_scroll(self, rows: int) -> None:
        self._follows_cursor = False
        self.scroller.scroll_to_row(self.scroller.top + rows)

    def action_move(self, by: int) -> None:
        """Text beyond the ends of the list is scrolled through before the cursor goes round."""
        ids = [item.id for item in self.items]
        if not ids or self._must_scroll(by, is_at_end=self.cursor == ids[-1 if by > 0 else 0]):
            self.action_scroll(by)
        else:
            self.point_at(ids[(ids.index(self.cursor) + by) % len(ids)])

    def _must_scroll(self, by: int, *, is_at_end: bool) -> bool:
        scroller = self.scroller
        if by < 0:
            return is_at_end and scroller.top > 0
        has_more = scroller.top < scroller.max_scroll_y
        return has_more and (is_at_end or self._cursor_rows().stop > scroller.in_sight.stop)

    def action_leap(self, by: int) -> None:
        if ids := [item.id for item in self.items]:
            self.point_at(ids[max(0, min(ids.index(self.cursor) + by, len(ids) - 1))])
        else:
            self.action_scroll(by)

    def action_across(self, by: int) -> None:
        """To the next column, as near as may be to the same height."""
        stacks = [
            [item.id for menu in stack.query(Menu) for item in menu.items]
            for stack in self.content.query(".columns > VerticalGroup")
        ]
        stacks = [ids for ids in stacks if ids]
        if len(stacks) < 2:
            raise Refusal("no_way", "Only up and down move here.")
        index = next(n for n, ids in enumerate(stacks) if self.cursor in ids)
        other = stacks[(index + by) % len(stacks)]
        self.point_at(other[min(stacks[index].index(self.cursor), len(other) - 1)])

    async def action_choose(self) -> None:
        """An item that has been scrolled out of sight is shown, not chosen."""
        is_scrolled_away = self.scroller.max_scroll_y and not self._follows_cursor
        if is_scrolled_away and self._cursor_rows().start not in self.scroller.in_sight:
            self.point_at(self.cursor)
        elif self.item:
            await self.item.run()

    async def action_click(self, id: Hashable, value: int | None = None) -> None:
        self.point_at(id)
        if self.item:
            await self.item.run()


class ModalPage(PageScreen, ModalScreen[None]):
    """A page that opens over the lobby, the waiting room or the table. Escape closes it."""

    BINDINGS: ClassVar[Bindings] = [
        *MOVING,
        CHOOSE,
        BACK,
        Binding("enter", "close", show=False),
        Binding("tab", "next_widget", show=False),
    ]

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._was_awaited = self._is_awaited()

    def urgent_prompt(self) -> Sentence | None:
        if message := super().urgent_prompt():
            return message
        if not self.stands():
            is_typing = self.line and self.line.value
            advice = "Enter when you have stopped typing" if is_typing else "Esc to see it"
            return Sentence(f"The table has moved on. Press {advice}.", "turn")
        if self._is_awaited() and not self._was_awaited and self.client.claim:
            return Sentence("Someone asks to be let in. Press Esc to answer.", "turn")
        if self._is_awaited() and not self._was_awaited:
            return Sentence("The table is waiting for you. Esc goes back to it.", "turn")
        return None

    def _is_awaited(self) -> bool:
        return self.client.situation().kind in ("draw", "vote")

    async def action_back(self) -> None:
        await self.app.pop_screen()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "next_widget":
            return self.focused is not None
        return super().check_action(action, parameters)

    def action_next_widget(self) -> None:
        self.focus_next()

    async def action_close(self) -> None:
        await self.app.pop_screen()

    async def escape_from_line(self, make_again: Callable[[], "ModalPage"]) -> None:
        """Close a page that is typed in. It opens again if the Escape began another key."""
        assert self.line
        self.line.confirm_escape()
        app, place, text = self.app, self.place, self.line.value

        async def reopen() -> None:
            page = make_again()
            page.place = place
            await app.push_screen(page)
            if page.line and page.line.value != text:
                page.line.value = text
                page.line.action_end()

        await app.pop_screen()
        self.state.undo_escape = reopen

    async def close_if_stale(self) -> None:
        """For a page that has outlasted its place because it was being typed in."""
        if not self.stands():
            await self.app.pop_screen()
            raise Refusal("changed", "The table has moved on, so nothing was done.")


def _marker_for(gone: MenuItem) -> MenuItem:
    async def refuse() -> None:
        raise Refusal("changed", "That is no longer there, so nothing was done.")

    return replace(gone, run=refuse, about="That is no longer there.", aside=None, dimmed=True)
