"""Other libraries' decoders fail in many ways. Here each becomes one message."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from gridwave.errors import InputError, MissingExtraError

_LOGGERS = ("tifffile", "imagecodecs")


@contextmanager
def decoding(name: str, kind: str) -> Iterator[None]:
    """Turn a decoder's exceptions into `InputError`. What it logs meanwhile is not shown."""

    def drop(_record: logging.LogRecord) -> bool:
        return False

    for logger in _LOGGERS:
        logging.getLogger(logger).addFilter(drop)
    try:
        yield
    except (InputError, MissingExtraError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name}: cannot read: {error.strerror}") from error
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(
            f"{name}: the {kind} is cut short, damaged or of an unknown kind ({cause})"
        ) from error
    finally:
        for logger in _LOGGERS:
            logging.getLogger(logger).removeFilter(drop)
