"""The stored field: whose it is, what it was made from, and whether it is complete."""

from __future__ import annotations  # zarr.Array takes no type argument in the oldest Zarr that we accept

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import locket  # type: ignore[import-untyped]
import zarr
from zarr.abc.store import Store
from zarr.storage import FsspecStore, LocalStore, StorePath

from gridwave.blocks import stores
from gridwave.blocks.question import Question
from gridwave.blocks.record import FORMAT, LABELS, Record, Summary, is_sound, record_of
from gridwave.blocks.work import FOLDER
from gridwave.errors import InputError
from gridwave.formats.kinds.zarr_arrays import raster_attributes, strict_metadata
from gridwave.formats.metadata import FIELD_RECORD, RECORD


class OtherFieldError(InputError):
    """The place holds a field of ours, but not the one that is asked for."""


class Output:
    """The place of a field. Nothing is written there before `claim`."""

    def __init__(self, out: object) -> None:
        self.place = _as_place(out)
        self.name = os.fspath(out) if isinstance(out, str | os.PathLike) else str(out)
        store = self.place.store
        self._folder = store.root / self.place.path if isinstance(store, LocalStore) else None
        self._was_empty = (
            self._folder is not None and self._folder.is_dir() and not any(self._folder.iterdir())
        )

    def is_free(self) -> bool:
        """Whether it holds nothing, but for the scratch of a run that never began its field."""
        names = stores.names(self.place)
        return all(
            name == FOLDER or (name.startswith("zarr.") and name.endswith(".partial")) for name in names
        )

    def find(self) -> zarr.Array[Any] | None:
        """Our field, finished or not, or None if the place is free. Anything else is refused."""
        if self._folder is not None and self._folder.exists() and not self._folder.is_dir():
            raise self._refusal("is a file, and a Zarr array is a folder")
        if self.is_free():
            return None
        try:
            with strict_metadata():
                field = zarr.open_array(self.place, mode="r", zarr_format=3)
            record: Any = field.attrs[FIELD_RECORD]
            version = record["format"]
        except (
            ValueError,
            LookupError,
            ArithmeticError,
            TypeError,
            AttributeError,
            FileNotFoundError,
            Warning,
        ):
            raise self._refusal("holds something that is not a field that gridwave stored") from None
        if version not in range(1, FORMAT + 1):
            raise self._refusal(f"holds a field of format {version}, and this gridwave knows up to {FORMAT}")
        if not is_sound(field):
            raise self._refusal("holds a field whose attributes are damaged")
        return field

    def check(self, field: zarr.Array[Any], record: Record) -> None:
        """Refuse a field of other parameters or, once the input has been surveyed, of another input."""
        if difference := record.difference(field):
            raise self._refusal(f"holds a field {difference}", OtherFieldError)

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Keep other runs out of a folder. The lock ends with this process, however that ends.

        Where there are no locks, the later run takes over, and the earlier stops at its next write.
        """
        with ExitStack() as stack:
            if self._folder is not None:
                (self._folder / FOLDER).mkdir(parents=True, exist_ok=True)
                try:
                    with suppress(OSError):  # some network file systems have no locks
                        stack.enter_context(locket.lock_file(self._folder / FOLDER / "lock", timeout=0))
                except locket.LockError:
                    raise InputError(f"{self.name}: another run is writing this field") from None
            yield

    def mark(self, record: Record, summary: Summary | None) -> None:
        """Store the metadata of a field, which is complete once it has a `summary`."""
        field, labels = record.arrays(self.place)
        geometry = record.question.geometry
        place = {} if geometry is None else raster_attributes(geometry)
        if labels is not None and summary is not None:
            labels.create(place)
        others = {} if (stored := self.find()) is None else stored.attrs.asdict()  # a user's notes are kept
        field.create({**place, **others, FIELD_RECORD: record.as_json(summary)})
        if labels is None:
            stores.delete_folder(self.place, LABELS)  # an earlier run may have begun them

    def describe(self, question: Question) -> None:
        """The same numbers may serve another place or unit. A question that knows neither changes neither."""
        field = self.open()
        stored, record = field.attrs.asdict(), record_of(field)
        place = {} if question.geometry is None else raster_attributes(question.geometry)
        unit = {FIELD_RECORD: record | {"unit": question.unit}} if question.unit and "unit" in record else {}
        if stored | place | unit == stored:
            return
        try:
            field.update_attributes(stored | place | unit)
            if "labels" in record["input"]:
                self.open(LABELS).update_attributes(place)
        except OSError as error:
            # A read-only field that has neither says nothing false.
            if RECORD in stored or record.get("unit"):
                raise self._refusal(
                    "holds a field of another geometry or unit, and is not writable"
                ) from error

    def open(self, part: str = "") -> zarr.Array[Any]:
        """The field, or the `part` that is its labels."""
        return zarr.open_array(self.place / part, mode="r+", zarr_format=3)

    def tidy(self) -> None:
        """Remove the scratch folder, and the drafts of chunks that a killed run left."""
        if self._folder is None:
            stores.delete_folder(self.place, FOLDER)
        elif (self._folder / FOLDER).exists():
            with suppress(OSError):  # the field is complete, and the next call tries again
                for draft in self._folder.rglob("*.partial"):
                    draft.unlink(missing_ok=True)
                stores.delete_folder(self.place, FOLDER)

    def discard(self) -> None:
        """Remove a field that can never be finished."""
        for name in ("c", LABELS, FOLDER):
            stores.delete_folder(self.place, name)
        stores.delete(self.place, "zarr.json")
        if self._folder is not None and not self._was_empty:
            with suppress(OSError):
                self._folder.rmdir()

    def remove(self) -> None:
        """Remove our field, finished or not, unless another run is writing it."""
        if (field := self.find()) is not None:
            with self.claim():  # a kill must not leave a complete field with holes
                self.open().attrs[FIELD_RECORD] = {**record_of(field), "complete": False}
        self.discard()

    def _refusal(self, reason: str, kind: type[InputError] = InputError) -> InputError:
        return kind(f"{self.name} {reason}; it is left untouched: choose another output, or delete it")


def _as_place(out: object) -> StorePath:
    if isinstance(out, str) and "://" in out:
        out = FsspecStore.from_url(out)
    elif isinstance(out, str | os.PathLike):
        out = LocalStore(Path(out))
    if isinstance(out, Store):
        out = StorePath(out)
    if not isinstance(out, StorePath):
        raise TypeError(
            f"out must be a path or a Zarr store, where the array is created, found {type(out).__name__}"
        )
    store = out.store
    if store.read_only:
        raise InputError(f"out is a read-only store: {store}")
    if not (store.supports_deletes and store.supports_listing):
        raise InputError(
            f"out must be a store that can list and delete, which a {type(store).__name__} cannot"
        )
    if type(store) is LocalStore:
        return StorePath(LocalStore(store.root.resolve()), out.path)  # a worker has another current folder
    return out
