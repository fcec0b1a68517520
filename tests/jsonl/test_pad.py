"""A score pad for programs."""


async def test_a_program_keeps_score(greet):
    ann, bob = await greet("Ann"), await greet("Bob")
    names = [ann.hello["name"], "<b>Gran</b>", "[red]Cy"]
    code = (await ann.do("create", pad=names, rules={"contracts": [2, 5]}))["table"]
    await bob.do("watch", table=code)
    await ann.do("score", deal=1, left=[0, ["Kh", "2c"], 90], down=[1], out=0)
    view = await bob.until(lambda view: view["sheet"])
    assert (view["pad"], view["phase"], view["winners"]) == (True, "scored", [])
    assert [(seat["name"], seat["score"], seat["contract"]) for seat in view["seats"]] == [
        (names[0], 0, 5),
        (names[1], 40, 5),
        (names[2], 90, 2),
    ]
    again = await ann.ask("score", deal=1, left=[0, 45, 90], down=[1], out=0)
    assert again["error"] == "changed"
    assert (await ann.ask("draw", **{"from": "stock"}))["error"] == "only_a_pad"
    await ann.do("score", deal=2, left=[80, 5, 90], down=[1], out=None)
    view = (await ann.do("view"))["view"]
    assert (view["phase"], view["winners"], view["rules"]["contracts"]) == ("over", [1], [2, 5])
