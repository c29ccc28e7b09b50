from bot.core.request import File
from bot.discord_ui.pages import Page


def test_an_upload_is_freed_without_waiting_for_the_garbage_collector():
    (upload,) = Page(True, files=[File("session.html", b"words")]).to_send()["files"]
    stream = upload.fp
    assert stream.read() == b"words"
    upload.close()  # as discord.py does once it is sent
    del upload
    assert stream.closed
