from bertha_core.engine.cards import label
from tests.support.json_client import JsonClient
from tests.support.terminal import ENTER, Terminal, ssh


async def test_a_text_a_full_screen_and_a_json_player_share_a_table(server):
    robin = await JsonClient.greeted(server.port, "Robin")
    code = (await robin.do("create", seats=3))["table"]
    with (
        Terminal(ssh(server.port, code), (100, 30)) as fay,
        Terminal(ssh(server.port, code, "text", flags=["-t"]), (120, 100), "vt100") as tom,
    ):
        for terminal, name in ((fay, "Fay"), (tom, "Tom")):
            terminal.wait_for("What is your name")
            terminal.type(name + ENTER)
            await robin.until(lambda view, name=name: name in [s["name"] for s in view["seats"]])
        tom.type("confirm never" + ENTER)
        tom.wait_for("Ask before discard: never")
        await robin.do("start")

        thrown = {}
        for _ in range(3):
            turn = robin.view["turn"]
            name = robin.view["seats"][turn]["name"]
            if name == "Robin":
                await robin.do("draw", **{"from": "stock"})
                await robin.do("discard", card=robin.view["hand"][0])
            elif name == "Fay":
                fay.wait_for(r"Your turn\..* Press d")
                fay.type("d")
                fay.wait_for("You drew")
                fay.type("xy")  # The y matters only if the card is a risky one.
            else:
                tom.wait_for("Your turn")
                tom.type("draw" + ENTER)
                drawn = tom.wait_for(r"You drew (\w+)\.")[1]
                tom.type(f"discard {drawn}{ENTER}")
            thrown[name] = (await robin.until(lambda view, t=turn: view["turn"] != t))["discard"]
            if name != "Fay":
                fay.wait_for(f"{name} drew and threw {label(thrown[name])}")

        assert thrown["Tom"] == drawn.replace("10", "T")
        for name in ("Robin", "Fay"):
            tom.wait_for(f"{name} drew and threw {thrown[name].replace('T', '10')}")

        tom.type("say who has the twos?" + ENTER)
        fay.wait_for("who has the twos")
        fay.type("/")
        fay.type("not me" + ENTER)
        tom.wait_for("Fay says: not me")
        await robin.event("chat", text="not me")
        assert tom.received.isascii()
        assert b"\x1b" not in tom.received
