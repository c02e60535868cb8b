"""Files lose their metadata, and nothing else. The secret in every sample is "Eiffel"."""

import io
import random
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageOps, PngImagePlugin
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Text

from parlour.plugin import Refused, clean_file
from tests.games.escape.media import pdf

SOUNDS = Path(__file__).parents[1] / "data/sounds"
"""Each is a short tone that FFmpeg encoded and tagged."""
SECRET = b"Eiffel"
FORMATS = ["jpeg", "png", "webp", "avif", "gif"]


def photo(format, size=(60, 40), orientation=1, **options):
    """It is white, with a black corner at its top left as it is stored."""
    image, exif, buffer = Image.new("RGB", size, "white"), Image.Exif(), io.BytesIO()
    image.paste("black", (0, 0, size[0] // 3, size[1] // 3))
    exif[ExifTags.Base.Orientation] = orientation
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = SECRET.decode()
    text = PngImagePlugin.PngInfo()
    text.add_text("Title", SECRET)
    image.save(buffer, format, exif=exif, xmp=SECRET, comment=SECRET, pnginfo=text, **options)
    return buffer.getvalue()


def cleaned(name, data, is_new=True):
    assert SECRET in data
    _, bare = clean_file(name, data, is_new=is_new)
    assert SECRET not in bare
    return bare


def shown(data):
    return ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("L")


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize("format", FORMATS[:4])
def test_a_photo_stays_upright(format, is_new):
    image = shown(cleaned(f"a.{format}", photo(format, orientation=6), is_new))
    assert image.size == (40, 60)
    assert image.getpixel((36, 4)) < 50 and image.getpixel((4, 4)) > 200


@pytest.mark.parametrize("format", ["jpeg", "png", "webp", "gif"])
def test_a_small_picture_keeps_every_pixel_and_loses_what_follows_its_end(format):
    data = photo(format)
    bare = cleaned(f"a.{format}", data + SECRET * 3)
    assert shown(bare).tobytes() == shown(data).tobytes()
    assert clean_file(f"a.{format}", bare)[1] == bare


@pytest.mark.parametrize("format", ["png", "webp", "gif"])
def test_an_animation_keeps_its_frames(format):
    data = photo(format, save_all=True, append_images=[Image.new("RGB", (60, 40), "red")])
    assert Image.open(io.BytesIO(cleaned(f"a.{format}", data))).n_frames == 2


def test_a_large_photo_is_scaled_unless_it_is_stored_already():
    data = photo("jpeg", (4000, 3000), orientation=6)
    assert Image.open(io.BytesIO(cleaned("a.jpg", data))).size == (1536, 2048)
    assert shown(cleaned("a.jpg", data, is_new=False)).size == (3000, 4000)
    assert shown(cleaned("panorama.jpg", photo("jpeg", (5000, 500)))).size == (5000, 500)
    assert shown(cleaned("drawing.png", photo("png", (2100, 1100)))).size == (2100, 1100)


def test_a_picture_of_too_many_pixels_is_not_decoded():
    data = bytearray(photo("jpeg"))
    at = data.index(b"\xff\xc0") + 5
    data[at : at + 4] = (9000).to_bytes(2) * 2
    with pytest.raises(Refused, match=r"a\.jpg has more than 64 million pixels"):
        clean_file("a.jpg", bytes(data))
    cleaned("a.jpg", bytes(data), is_new=False)


def test_sounds_play_as_before_without_their_tags(chromium):
    decode = """async (bytes) => {
        const sound = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(new Uint8Array(bytes).buffer);
        return [...sound.getChannelData(0).slice(0, 1500)];
    }"""  # noqa: E501
    with chromium.new_page() as page:
        for path in sorted(SOUNDS.iterdir()):
            data = path.read_bytes()
            bare = cleaned(path.name, data, is_new=path.suffix not in (".ogg", ".opus"))
            heard = page.evaluate(decode, [*bare])
            assert any(heard) and heard == page.evaluate(decode, [*data]), path.name


def test_a_new_ogg_is_refused_with_the_reason():
    with pytest.raises(Refused, match=r"iPhones cannot play\. Save it as MP3"):
        clean_file("tune.ogg", (SOUNDS / "tune.ogg").read_bytes())


def test_a_stored_ogg_that_was_cut_short_still_opens():
    data = (SOUNDS / "tune.ogg").read_bytes()
    for end in range(4, 200):
        assert SECRET not in clean_file("tune.ogg", data[:end], is_new=False)[1]


def written(writer):
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_pdf_loses_its_title_its_commenters_and_the_exif_of_its_photos():
    Image.open(io.BytesIO(photo("jpeg"))).save(buffer := io.BytesIO(), "pdf", title="Eiffel")
    writer = PdfWriter(clone_from=buffer)
    writer.xmp_metadata = b"<title>Eiffel</title>"
    writer.add_annotation(0, Text(rect=(0, 0, 9, 9), text="A note", title_bar="Eiffel"))
    assert SECRET in writer.pages[0]["/Resources"]["/XObject"]["/image"].get_data()
    reader = PdfReader(io.BytesIO(cleaned("a.pdf", written(writer))))
    assert not reader.metadata and reader.xmp_metadata is None
    assert reader.pages[0].images[0].image.size == (60, 40)
    assert reader.pages[0].annotations[0].get_object()["/Contents"] == "A note"


def test_a_pdf_that_only_forbids_editing_is_cleaned():
    writer = PdfWriter(clone_from=io.BytesIO(pdf(Title="Eiffel")))
    writer.encrypt("", "the owner's password", algorithm="AES-256")
    reader = PdfReader(io.BytesIO(clean_file("a.pdf", written(writer))[1]))
    assert not reader.metadata and len(reader.pages) == 1


def test_a_pdf_that_cannot_be_cleaned_is_refused_unless_it_is_stored_already():
    writer = PdfWriter(clone_from=io.BytesIO(pdf()))
    writer.encrypt("a password")
    locked = written(writer)
    for data, words in [(locked, "password"), (pdf(501), "500 pages"), (b"%PDF-1.4", "damaged")]:
        with pytest.raises(Refused, match=words):
            clean_file("a.pdf", data)
    assert clean_file("a.pdf", locked, is_new=False)[1] == locked


@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_is_cleaned_or_refused_by_name():
    rng, refused = random.Random(1), 0
    samples = {f"a.{each}": photo(each, orientation=6) for each in FORMATS}
    samples |= {each.name: each.read_bytes() for each in sorted(SOUNDS.iterdir())}
    for name, whole in samples.items():
        for _ in range(60):
            data = bytearray(whole[: rng.choice([None, rng.randrange(len(whole))])])
            for _ in range(3 if data else 0):
                data[rng.randrange(min(len(data), rng.choice([60, 10**6])))] = rng.randrange(256)
            try:
                clean_file(name, bytes(data), is_new=rng.random() < 0.5)
            except Refused as refusal:
                assert (refusal.code, refusal.detail.split()[0]) == ("bad_file", name)
                refused += 1
    assert 0 < refused < 60 * len(samples)
