"""What the disk holds."""


async def stored_table(journal, code):
    loaded = await journal.restore_table(code)
    return (loaded.state, loaded.game) if loaded else None
