"""Small files of each kind that a scenario may have."""

import io
import json
import struct
import wave
import zipfile

import segno
from pypdf import PdfWriter


def pdf(pages=1, **metadata):
    writer, buffer = PdfWriter(), io.BytesIO()
    for _ in range(pages):
        writer.add_blank_page(200, 200)
    writer.add_metadata({f"/{name}": value for name, value in metadata.items()})
    writer.write(buffer)
    return buffer.getvalue()


def png(words="map"):
    buffer = io.BytesIO()
    segno.make_qr(words).save(buffer, kind="png", scale=8, dark="#24503f")
    return buffer.getvalue()


def wav(samples=8000):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(b"".join(struct.pack("<h", n % 30_011) for n in range(samples)))
    return buffer.getvalue()


def zipped(values, files, folder=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"room.json": json.dumps(values), **files}.items():
            archive.writestr(folder + name, data)
    return buffer.getvalue()
