"""Formats for recognisers: an image of one line, and its text."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from glyphmill.dataset import tables
from glyphmill.errors import GlyphmillError
from glyphmill.exporting.cutting import COLUMNS
from glyphmill.exporting.options import UNCUT
from glyphmill.exporting.writer import Item, Writer
from glyphmill.page import is_page
from glyphmill.text.label_order import LOGICAL, STORED, VISUAL_CODE_POINTS, VISUAL_MIRRORED, is_right_to_left, label_in

_PANDAS_NUMBER = re.compile(r"\s*[+-]?((\d+\.?\d*|\.\d+)(e\s*[+-]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)
# PaddleOCR 2 turns its output round piece by piece, and a run of these characters is one piece.
_PADDLE_RUN = re.compile(r"[-+%/.*: 0-9A-Za-z]+|.")
_START_AND_END = 2  # tokens that attention models count in a label's length, past which they drop or cut it
_DOCTR_CTC_LENGTH = 32
_TESSERACT_BYTES = 1023  # of a box's text; the rest is cut off


class Recogniser(Writer):
    """Unless --cut says otherwise, a page or a text of several lines is cut into lines, and any other is kept whole."""

    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_order": STORED, "cut": None}

    def needs_boxes(self, row: Mapping[str, str]) -> bool:
        if (cut := self.options["cut"]) not in (None, UNCUT):
            return True
        # A wrapped text has no line feed, so only its boxes say how many lines it took.
        can_be_drawn = self.dataset.parts[0].manifest is not None
        return bool(row.get("wrap")) or (not cut and can_be_drawn and (is_page(row) or "\n" in row["text"]))

    def cuts(self, item: Item) -> str:
        if cut := self.options["cut"]:
            return "" if cut == UNCUT else str(cut)
        return "lines" if item.boxes and not _is_one_line(item) else ""

    def refusal(self, item: Item) -> str:
        if not _is_one_line(item):
            return "it is a page" if is_page(item.row) else "it has several lines"
        return "" if item.label else "it has no text"

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        self.report_labels()

    def write_dictionary(self, name: str, without: str = "") -> None:
        self.write(name, "".join(f"{c}\n" for c in sorted(self.characters) if c not in without).encode())


def _is_one_line(item: Item) -> bool:
    is_broken = "\n" in item.label or "\r" in item.label or (item.boxes and len(item.boxes["lines"]) > 1)
    return not (is_broken or is_page(item.row))


class Folder(Recogniser):
    """Laid out as OmniPrint's datasets are, and as ours."""

    OPTIONS: ClassVar[Mapping[str, Any]] = {"cut": None}

    def add(self, item: Item, part: str) -> None:
        image = self.image_file(item)
        name = f"{part}_{(number := self.counts[part])}.{image.extension}"
        self.counts[part] += 1
        self.write(f"{part}/data/{name}", image.data)
        row = {"source_image": item.row["image_name"], **item.row, "image_name": name, "text": item.label}
        line = tables.record([str(number), *(row.get(column, "") for column in COLUMNS)]).decode()
        self.append(f"{part}/{tables.LABELS.as_posix()}", f"{line}\n", tables.header_line(COLUMNS).decode())


class PaddleOCR(Recogniser):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_order": VISUAL_CODE_POINTS, "cut": None}

    _misplaced = 0

    def refusal(self, item: Item) -> str:
        return super().refusal(item) or ("it holds a tab" if "\t" in item.label else "")

    def add(self, item: Item, part: str) -> None:
        name, _ = self.save_image(item, part)
        self.append(paddle_list(part), f"{part}/{name}\t{item.label}\n")
        self._misplaced += "".join(_PADDLE_RUN.findall(item.label)[::-1]) != label_in(LOGICAL, item.row)

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        self.write_dictionary("dict.txt", without=" ")
        needed = self.longest + _START_AND_END
        self.advice.append(f"Set max_text_length to {needed} or more; for its ParseQ, to {needed + 1}.")
        if " " in self.characters:
            self.advice.append("Set use_space_char to true, since labels hold spaces.")
        if self.label_order != LOGICAL and any(map(is_right_to_left, self.characters)):
            self.write_dictionary("arabic_dict.txt", without=" ")
            self._advise_on_turning()

    def _advise_on_turning(self) -> None:
        misplaced = f"{self._misplaced:,} of {self.count:,} labels"
        self.advice += [
            "Labels are in visual order, as the model reads them. To turn its output back, PaddleOCR 2 and the "
            "training scripts need arabic_dict.txt as character_dict_path. "
            + (f"They then put spaces, signs or digits out of order in {misplaced}. " if self._misplaced else "")
            + "PaddleOCR 3 ignores that name: it turns text only for a model called arabic_PP-OCRv5_mobile_rec or "
            "arabic_PP-OCRv3_mobile_rec, flips its brackets, and can move numbers and Latin words."
        ]


def paddle_list(part: str) -> str:
    """PaddleX insists on these names."""
    return "val.txt" if part == "validation" else f"{part}.txt"


class EasyOCR(Recogniser):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"label_order": VISUAL_MIRRORED, "cut": None}

    def refusal(self, item: Item) -> str:
        return super().refusal(item) or ("it ends in white space" if item.label[-1].isspace() else "")

    def add(self, item: Item, part: str) -> None:
        name, _ = self.save_image(item, part, flat=True)
        # The reader splits at the first comma, and would keep any quotes as part of the label.
        self.append(f"{part}/labels.csv", f"{name},{item.label}\n", "filename,words\n")
        self.characters.update(item.label.lower())  # The trainer filters by this, whatever it trains on.
        self.seen[part].add(type_in_pandas(item.label))

    def finish(self, parts: Sequence[str]) -> None:
        for part, types in self.seen.items():
            if len(types) == 1 and types != {"text"}:
                raise GlyphmillError(
                    f"Every {part} label looks like a {types.pop()}, so EasyOCR's trainer would not read them as text, "
                    "and would fail. Give each part a label that does not, or export to lmdb."
                )
        super().finish(parts)
        self.facts["characters"] = _as_a_character_class(self.characters)
        self.advice.append(
            f"Set batch_max_length to {self.longest} or more, sensitive to True, number and symbol to '', and "
            "lang_char to the characters of export.json. They hold both cases, or the trainer would drop every label "
            "with a capital."
        )


def _as_a_character_class(characters: set[str]) -> str:
    """The trainer puts them between [^ and ] as they are, so each must stand where it means itself."""
    ordered = sorted(characters, key=lambda character: ({"]": 0, "-": 2}.get(character, 1), character))
    return "".join(ordered).replace("\\", "\\\\")


def type_in_pandas(label: str) -> str:
    """What a column of such labels is read as."""
    if _PANDAS_NUMBER.fullmatch(label):
        return "number"
    return "truth value" if label in ("True", "TRUE", "true", "False", "FALSE", "false") else "text"


class DocTR(Recogniser):
    def add(self, item: Item, part: str) -> None:
        name, _ = self.save_image(item, f"{part}/images")
        self.append_json(f"{part}/labels.json", item.label, "{", "}", key=name)

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        longest = self.longest
        too_long = f", so they cannot learn labels of {longest}" * (longest > _DOCTR_CTC_LENGTH)
        self.advice.append(
            f"For MASTER, PARSeq, SAR and ViTSTR, set the model's max_length to {longest + _START_AND_END} or more. "
            f"CRNN and VIPTR have no such setting and take {_DOCTR_CTC_LENGTH} characters at most{too_long}. "
            "The vocab must hold the characters of export.json."
        )


class MMOCR(Recogniser):
    def add(self, item: Item, part: str) -> None:
        name, _ = self.save_image(item, part)
        entry = {"img_path": f"{part}/{name}", "instances": [{"text": item.label}]}
        start = mmocr_start({"dataset_type": "TextRecogDataset", "task_name": "textrecog"})
        self.append_json(f"textrecog_{part}.json", entry, start, "]}")

    def finish(self, parts: Sequence[str]) -> None:
        super().finish(parts)
        self.write_dictionary("dict.txt")
        self.advice.append(f"Set max_seq_len to {self.longest + _START_AND_END} or more.")


def mmocr_start(metainfo: Mapping[str, Any]) -> str:
    return f'{{"metainfo": {json.dumps(metainfo)}, "data_list": ['


class Tesstrain(Recogniser):
    OPTIONS: ClassVar[Mapping[str, Any]] = {"cut": None}
    EXTENSIONS = ("png",)

    def refusal(self, item: Item) -> str:
        text = label_in(LOGICAL, item.row)
        reasons = {
            "it holds a tab": "\t" in text,
            "it starts or ends with white space": text != text.strip(),
            "it is not in NFC, to which tesstrain would change it": not unicodedata.is_normalized("NFC", text),
            f"it is longer than {_TESSERACT_BYTES:,} bytes": len(text.encode()) > _TESSERACT_BYTES,
        }
        return super().refusal(item) or next((reason for reason, holds in reasons.items() if holds), "")

    def add(self, item: Item, part: str) -> None:
        name, image = self.save_image(item, part)
        stem, box = f"{part}/{name.removesuffix('.png')}", f"0 0 {image.width} {image.height} 0"
        self.write(f"{stem}.gt.txt", f"{label_in(LOGICAL, item.row)}\n".encode())
        # Last, so that make keeps it. Its own script would double some marks, and knows nothing of --direction.
        self.write(f"{stem}.box", f"WordStr {box} #{label_in(VISUAL_CODE_POINTS, item.row)}\n\t {box}\n".encode())
