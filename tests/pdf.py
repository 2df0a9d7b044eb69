"""The text of a PDF that Qt wrote."""

import re
import zlib


def pdf_text(data):
    """Its title, and then its glyphs in the order they are drawn."""
    objects = dict(re.findall(rb"(\d+) 0 obj(.*?)endobj", data, re.DOTALL))
    streams = {number: _stream(body) for number, body in objects.items()}
    fonts = {
        number: _characters(streams[found[1]])
        for number, body in objects.items()
        if (found := re.search(rb"/ToUnicode (\d+)", body))
    }
    title = re.search(rb"/Title \((.*?)(?<!\\)\)", data, re.DOTALL)[1]
    text = [re.sub(rb"\\(.)", rb"\1", title).decode("utf-16", "ignore"), "\n"]
    for stream in streams.values():
        for font, glyph in re.findall(rb"/F(\d+) [\d.]+ Tf|<(\w{4})> Tj", stream):
            if font:
                characters = fonts[font]
            else:
                text.append(characters[int(glyph, 16)])
    return "".join(text)


def _stream(body):
    found = re.search(rb"stream\r?\n(.*)endstream", body, re.DOTALL)
    if not found:
        return b""
    return zlib.decompressobj().decompress(found[1]) if b"/FlateDecode" in body[: found.start()] else found[1]


def _characters(table):
    """By glyph, from a font's ToUnicode table."""
    characters = {}
    for first, last, targets in re.findall(
        rb"<(\w{4})> <(\w{4})> (\[.*?\]|<\w+>)", table.partition(b"beginbfrange")[2]
    ):
        codes = [int(code, 16) for code in re.findall(rb"<(\w{4})", targets)]
        for step, glyph in enumerate(range(int(first, 16), int(last, 16) + 1)):
            characters[glyph] = chr(codes[step] if targets.startswith(b"[") else codes[0] + step)
    return characters
