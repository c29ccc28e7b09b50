"""The process that `loopback.forks` asks for forks, through the socket on its standard input."""

import gc
import json
import os
import socket
import sys
from contextlib import suppress


def next_order(orders):
    """Returns only in a new process, whose standard streams are those that it was sent."""
    while True:
        size, streams, _flags, _address = socket.recv_fds(orders, 4, 3)
        if not size:
            sys.exit()
        order = json.loads(orders.recv(int.from_bytes(size), socket.MSG_WAITALL))
        if not os.fork():
            _fork_and_report(*streams)
            return order
        for stream in streams:
            os.close(stream)


def _fork_and_report(stdin, output, reports):
    """Only its parent can learn how a process ended, so one stays behind to say."""
    if child := os.fork():
        os.close(output)
        os.write(reports, b"%d\n" % child)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with suppress(BrokenPipeError):
            os.write(reports, b"%d" % status)
        os._exit(0)
    os.setsid()
    for number, stream in enumerate((stdin, output, output)):
        os.dup2(stream, number)
    for stream in (stdin, output, reports):
        os.close(stream)


def _reap():
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


if __name__ == "__main__":
    import bot.cli
    import bot.discord_ui.launch.serving  # noqa: F401
    from bot import app
    from tests.support import launcher

    app.load()
    gc.freeze()
    orders = socket.socket(fileno=0)
    try:
        order = next_order(orders)
    finally:
        orders.detach()
        _reap()
    os.chdir(order["cwd"])
    os.environ.clear()
    os.environ.update(order["env"])
    sys.argv[1:] = order["arguments"]
    launcher.launch()
