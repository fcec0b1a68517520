"""A pyte screen as a picture, for looking at. Needs Pillow and the DejaVu fonts."""

from PIL import Image, ImageDraw, ImageFont

CELL = (10, 20)
_ANSI = {
    "black": "000000", "red": "cd0000", "green": "00a000", "brown": "cdcd00", "blue": "0000cd",
    "magenta": "cd00cd", "cyan": "00cdcd", "white": "d0d0d0", "brightblack": "7f7f7f",
    "brightred": "ff5050", "brightgreen": "50ff50", "brightbrown": "ffff50",
    "brightblue": "5c5cff", "brightmagenta": "ff50ff", "bfightmagenta": "ff50ff",
    "brightcyan": "50ffff", "brightwhite": "ffffff",
}  # fmt: skip
# Terminals draw these themselves, so that they fill the cell: left, top, right, bottom.
_BLOCKS = {
    "█": (0, 0, 1, 1), "▀": (0, 0, 1, 0.5), "▄": (0, 0.5, 1, 1), "▊": (0, 0, 0.75, 1),
    "▌": (0, 0, 0.5, 1), "▐": (0.5, 0, 1, 1), "▏": (0, 0, 0.125, 1), "▗": (0.5, 0.5, 1, 1),
    "▖": (0, 0.5, 0.5, 1), "▝": (0.5, 0, 1, 0.5), "▘": (0, 0, 0.5, 0.5),
}  # fmt: skip


def picture(screen):
    fonts = [ImageFont.truetype(f"DejaVuSansMono{face}.ttf", 16.6) for face in ("", "-Bold")]
    width, height = CELL
    image = Image.new("RGB", (screen.columns * width, screen.lines * height))
    draw = ImageDraw.Draw(image)
    for y in range(screen.lines):
        for x in reversed(range(screen.columns)):
            cell, left, top = screen.buffer[y][x], x * width, y * height
            ink, ground = _colour(cell.fg, "d0d0d0"), _colour(cell.bg, "000000")
            if cell.reverse:
                ink, ground = ground, ink
            draw.rectangle((left, top, left + width - 1, top + height - 1), ground)
            if box := _BLOCKS.get(cell.data):
                corner = left + box[0] * width, top + box[1] * height
                draw.rectangle((*corner, left + box[2] * width - 1, top + box[3] * height - 1), ink)
            elif cell.data.strip():
                draw.text((left, top), cell.data, ink, fonts[cell.bold])
    return image


def _colour(name, default):
    return "#" + (default if name == "default" else _ANSI.get(name, name))
