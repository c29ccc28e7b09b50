"""Pictures to upload."""

from io import BytesIO

from PIL import Image


def picture(size=(40, 40), colour="red", *, form="PNG", mode="RGB", **options):
    content = BytesIO()
    Image.new(mode, size, colour).save(content, form, **options)
    return content.getvalue()


def colour_of(content):
    """Which of red, green and blue a plain picture is."""
    shades = Image.open(BytesIO(content)).convert("RGB").getpixel((0, 0))
    return ("red", "green", "blue")[shades.index(max(shades))]
