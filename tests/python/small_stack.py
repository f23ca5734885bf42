"""A pytest plugin that makes every call of the library on one thread with 64 KiB of stack, guard and TLS included."""

import ctypes
import itertools
import queue
import threading

STACK = 64 << 10

_requests = queue.SimpleQueue()


def _serve():
    while True:
        answers, function, arguments = _requests.get()
        try:
            answers.put((function(*arguments), None))
        except Exception as error:
            answers.put((None, error))
        del function, arguments


threading.stack_size(STACK)
_server = threading.Thread(target=_serve, daemon=True)
_server.start()
threading.stack_size(0)
_plain = ctypes.CDLL.__getitem__


def _export(library, name):
    """An export of nativeops as a function of the same type, which the server calls."""
    export = _plain(library, name)
    if "nativeops" not in str(library._name):
        return export
    base = type(export)

    class Forwarded(base):
        _flags_, _restype_ = base._flags_, base._restype_

        def __call__(self, *arguments):
            # A finaliser may run there.
            if threading.current_thread() is _server:
                return base.__call__(self, *arguments)
            answers = queue.SimpleQueue()
            _requests.put((answers, base.__call__, (self, *arguments)))
            result, error = answers.get()
            if error:
                raise error
            return result

    return Forwarded((name, library))


ctypes.CDLL.__getitem__ = _export


def pytest_collection_modifyitems(items):
    """Keeps the tests that take each op through its threads, and a few cases of every other test."""
    kept = []
    for name, cases in itertools.groupby(items, lambda item: item.originalname):
        cases = list(cases)
        kept += cases if "on_one_and_two_threads" in name else cases[:: len(cases) // 3 + 1]
    items[:] = kept
