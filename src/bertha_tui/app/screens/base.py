"""The base of every screen: the bars above and below it, and what its keys and clicks mean."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Iterator
from functools import partial
from typing import ClassVar, Protocol, cast

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.actions import parse
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.dom import DOMNode
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from bertha_core.client.outcomes import Outcome
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.gestures import Command, Meanings
from bertha_tui.app.spans import Line, Target
from bertha_tui.app.state import AppState
from bertha_tui.app.widgets.art import ActionTarget, Art, TargetClicked, target_in
from bertha_tui.app.widgets.bars import Heading, key_bar, title_bar
from bertha_tui.app.widgets.line import LineInput
from bertha_tui.app.widgets.menu import Menu

Bindings = list[BindingType]

SMALLEST_WINDOW = Size(40, 20)


class Navigator(Protocol):
    """What a screen needs of the app, besides what every Textual app has."""

    async def show(self, outcome: Outcome) -> None: ...
    async def ask_to_leave(self) -> None: ...
    async def attempt(self, work: Callable[[], Awaitable[object]]) -> None: ...


class BerthaScreen(Screen[None], inherit_bindings=False):
    """After each input and each piece of news, the app calls `sync` on the screen in front.

    An action may raise a `Refusal`, whose message is then shown. A binding's description is for
    the key bar, and its tooltip for the help and the menu.
    """

    TITLE = "Big Bertha"
    # Actions that only move a cursor, so that they need no guard against repeats.
    HARMLESS: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state, self.client = state, state.client
        self.place = state.client.place
        # `active_bindings` as of the last `sync`. Textual works it out afresh at each look.
        self.keys_in_force: dict[str, ActiveBinding] = {}
        self._hints: list[Binding] = []
        self._last_focused: Widget | None = None
        self._title_bar = Art(state, self._draw_title_bar, id="title-bar")
        self._key_bar = Art(state, self._draw_key_bar, id="key-bar")
        self._drawn_for = self._appearance()
        self._set_size_classes()

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield from self.compose_body()
        yield self._key_bar

    async def on_mount(self) -> None:
        await self.sync()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # A change of theme restyles the covered screens too.

    def on_resize(self, event: events.Resize) -> None:
        if event.size == self.outer_size:  # Textual would lay it out and draw it all again.
            event.prevent_default()
            event.stop()

    @property
    def navigator(self) -> Navigator:
        return cast(Navigator, self.app)

    @property
    def window(self) -> Size:
        return self.app.size

    @property
    def is_cramped(self) -> bool:
        width, height = self.window
        return width < SMALLEST_WINDOW.width or height < SMALLEST_WINDOW.height

    @property
    def line(self) -> LineInput | None:
        """The line that is being typed in."""
        return self.focused if isinstance(self.focused, LineInput) else None

    # A screen overrides those of these that it needs.

    def compose_body(self) -> ComposeResult:
        """The widgets between the bars."""
        raise NotImplementedError

    @property
    def wants_mouse(self) -> bool:
        """False where there is text to copy: a terminal that reports the mouse will not select."""
        return True

    def stands(self) -> bool:
        """False once what the screen is about has gone. The app then closes it."""
        return self.client.place == self.place

    def heading(self) -> Heading:
        return Heading(self.title or "")

    async def restyle(self) -> None:
        """The window's size, the theme or the symbols have changed."""

    async def follow(self) -> None:
        """Keep up with the client, and mount or remove any widget that comes and goes."""

    def update_body(self) -> None:
        """Hand the widgets between the bars what they are to show."""
        raise NotImplementedError

    async def open_line(self) -> None:
        """The person has begun to type. If the cursor is on something to be typed, open it."""

    def action_scroll(self, rows: int) -> None:
        raise NotImplementedError

    def subject(self, action: str) -> Hashable:
        """What an action would be done to. A repeated key is refused if this has changed."""
        return None

    def is_harmless(self, command: Command) -> bool:
        return command.name in self.HARMLESS

    def can_hurry(self, command: Command) -> bool:
        """Whether it only leads on to more to read, so that a quick second press may do it."""
        return False

    def before_command(self, command: Command) -> None:
        self.state.message = None

    async def explain_disabled(self, command: Command) -> None:
        """Raise a refusal that says why `check_action` does not allow this."""
        raise Refusal("not_now", "That key does nothing just now.")

    # Drawing.

    async def sync(self) -> None:
        """Bring the widgets up to date with the client and the window."""
        if not self.has_class("-cramped"):  # A cramped window hides the widgets, and unfocuses.
            self._last_focused = self.focused
        if self._drawn_for != self._appearance():
            self._drawn_for = self._appearance()
            self._set_size_classes()
            await self.restyle()
            if self._last_focused and self._last_focused.is_attached and not self.is_cramped:
                self.set_focus(self._last_focused, scroll_visible=False)
            for widget in self.walk_children(Art, with_self=False):
                widget.redraw()
                widget.refresh()
            if self.size == self.window:  # A new size brings a new layout anyway.
                self.refresh()
        await self.follow()
        self.update_widgets()

    def update_widgets(self) -> None:
        self.keys_in_force = self.active_bindings
        self._hints = self.key_hints()
        self._title_bar.redraw()
        self._key_bar.redraw()
        self.update_body()

    def render(self) -> RenderableType:
        """The widgets cover the screen, unless the window is too small for them."""
        if not self.is_cramped:
            return super().render()
        needed, size = ("{} by {}".format(*each) for each in (SMALLEST_WINDOW, self.window))
        return Text(f"Big Bertha needs a window of {needed}. This one is {size}.")

    def _appearance(self) -> Hashable:
        return self.window, self.state.look, id(self.state.palette)

    def _set_size_classes(self) -> None:
        self.set_class(self.is_cramped, "-cramped")
        self.set_class(self.window.width < 70 and self.window.height >= 24, "-upright")

    def _draw_title_bar(self, width: int) -> list[Line]:
        return title_bar(self.heading(), self._hints, self.state.look, width)

    def _draw_key_bar(self, width: int) -> list[Line]:
        return key_bar(self._hints, self.state.look, width)

    def key_hints(self) -> list[Binding]:
        """The bindings worth showing just now, in the order that they were written."""
        active, hints = self.keys_in_force, dict[str, Binding]()
        for binding in self._bindings_with_inherited():
            key = binding.key.split(",")[0]
            in_force = active[key].binding if key in active else None
            if binding.show and in_force and in_force.show and in_force.action == binding.action:
                hints.setdefault(key, binding)
        return list(hints.values())

    # What keys and clicks mean. The app asks before it lets one through: see gestures.py.

    @property
    def keyboard_owner(self) -> DOMNode:
        """The node whose bindings count: the screen, or a widget that has taken every key."""
        return self

    def own_bindings(self) -> list[Binding]:
        """The `BINDINGS` of the keyboard's owner, as they were written."""
        return [each for each in self.keyboard_owner.BINDINGS if isinstance(each, Binding)]

    def _bindings_with_inherited(self) -> Iterator[Binding]:
        for base in type(self.keyboard_owner).__mro__:
            yield from (
                each for each in vars(base).get("BINDINGS", ()) if isinstance(each, Binding)
            )

    def command(self, action: str) -> Command:
        """What an action, written as a `Binding` has it, would do just now."""
        _, name, args = parse(action)
        is_enabled = bool(self.keyboard_owner.check_action(name, args))
        return Command(name, args, self.subject(name), is_enabled)

    def action_for(self, target: Target) -> str | None:
        """The action that a click on a target runs."""
        return target.action if isinstance(target, ActionTarget) else None

    def target_at(self, x: int, y: int) -> Target | None:
        return self._targets_now()(x, y)

    def _targets_now(self) -> Callable[[int, int], Target | None]:
        """What is at each cell. The answers do not change when the screen does."""
        shown = [
            (widget.content_region.offset, self.find_widget(widget).visible_region, widget.lines)
            for widget in reversed(self.walk_children())
            if isinstance(widget, Art | Menu) and widget.region
        ]

        def target_at(x: int, y: int) -> Target | None:
            for (left, top), region, lines in shown:
                if region.contains(x, y):
                    return target_in(lines, x - left, y - top)
            return None

        return target_at

    def meanings(self) -> Meanings:
        """Only a key with several bindings has a subject here: another has nothing to become."""
        uses = Counter(key for each in self.own_bindings() for key in each.key.split(","))
        keys = {}
        for key, active in self.keys_in_force.items():
            _, name, args = parse(active.binding.action)
            keys[key] = Command(name, args, self.subject(name) if uses[key] > 1 else None)
        for binding in self.own_bindings():
            for key in binding.key.split(","):
                if uses[key] == 1:
                    keys.setdefault(key, Command(*parse(binding.action)[1:]))
        return Meanings(keys, self._targets_now())

    def on_target_clicked(self, event: TargetClicked) -> None:
        event.stop()
        if action := self.action_for(event.target):
            self.run_soon(partial(self.perform, action))

    def run_soon(self, work: Callable[[], Awaitable[object]]) -> None:
        """For a message handler: run this as an action is run, so it may refuse or close us."""
        self.app.call_later(self.navigator.attempt, work)

    async def perform(self, action: str) -> None:
        """Run an action, or say why it cannot be run."""
        if not await self.app.run_action(action, self.keyboard_owner):
            await self.explain_disabled(self.command(action))
