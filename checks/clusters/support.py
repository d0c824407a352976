"""Servers that a test starts on loopback, and the command that it tries on them."""

import json
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

TRIMTAB, SERVERS = (Path(word).resolve() for word in sys.argv[1:3])
IS_FULL = "--full" in sys.argv


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [it.getsockname()[1] for it in sockets]


@contextmanager
def server(command, log, **options):
    with open(log, "a") as out:
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=out, stdin=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def until(condition, seconds, pause=0.1):
    """The first true result of `condition`, or `None`. A server that does not answer yet is asked again."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        try:
            if result := condition():
                return result
        except OSError:
            pass
        time.sleep(pause)
    return None


def request(method, url, body=None, headers=(), context=None):
    data = None if body is None else json.dumps(body).encode()
    asked = urllib.request.Request(url, data, {"Content-Type": "application/json", **dict(headers)}, method=method)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context))
    return opener.open(asked)


def trimtab(folder, *words, codes=(0,)):
    ran = subprocess.run([TRIMTAB, *map(str, words)], cwd=folder, capture_output=True, text=True, check=False)
    assert ran.returncode in codes, f"{words}: {ran.returncode}\n{ran.stdout}{ran.stderr}"
    return ran.stdout
