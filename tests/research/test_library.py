import shutil

import pytest

from byline.errors import UsageError
from byline.research.documents import DocumentIndex
from byline.threads import parallel_map
from research.documents import ENGLISH, JAPANESE, html, pdf, word


@pytest.fixture
def folder(tmp_path):
    files = {
        "riders.txt": ENGLISH[0].encode(),
        "fares.html": html([ENGLISH[1]], "Fares").encode(),
        "port/pier.pdf": pdf([ENGLISH[2]]),
        "port/桟橋.docx": word(JAPANESE[2]),
        "地震.md": "昨夜の地震について、けが人はいないと町は発表した。".encode("cp932"),
    }
    for name, content in files.items():
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_bytes(content)
    return tmp_path / "docs"


def found(library, query):
    return [source.publisher for source in library.search(query, 5)]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("How many passengers?", ["riders.txt"]),
        ("boats", ["fares.html"]),
        ('repair" OR NEAR(', ["pier.pdf"]),
        ("地震", ["地震.md"]),
        ("桟橋の補修について", ["桟橋.docx"]),
        ("火山について", []),
        ("?!", []),
    ],
)
def test_finds_documents_of_every_kind(folder, query, names):
    assert found(DocumentIndex([folder]), query) == names


def test_a_word_in_every_document_still_finds_them(tmp_path):
    for number, text in enumerate(["The ferry is late.", "The ferry is full.", "The ferry is new."]):
        (tmp_path / f"{number}.txt").write_text(text)
    assert len(found(DocumentIndex([tmp_path]), "ferry")) == 3


def test_a_file_that_cannot_be_read_is_named_and_passed_over(folder):
    (folder / "port/broken.pdf").write_bytes(b"%PDF-")
    (folder / "photo.jpg").write_bytes(b"\xff\xd8")
    (folder / "moved.txt").symlink_to(folder / "nowhere")
    for clutter in (".DS_Store", "~$report.docx"):
        (folder / clutter).write_bytes(b"\0")
    library = DocumentIndex([folder])
    assert library.skipped == (
        "Passed over moved.txt: no such file or directory.",
        "Passed over photo.jpg: not named as a text, Markdown, HTML, PDF or docx file.",
        "Passed over port/broken.pdf: damaged, or not a PDF.",
    )
    assert found(library, "passengers") == ["riders.txt"]


def test_links_are_followed_and_nothing_is_read_twice(folder, tmp_path):
    (tmp_path / "desk").mkdir()
    (tmp_path / "desk/shared").symlink_to(folder)
    (folder / "back").symlink_to(tmp_path / "desk")
    assert found(DocumentIndex([tmp_path / "desk"]), "passengers") == ["riders.txt"]
    assert found(DocumentIndex([folder, folder / "riders.txt"]), "passengers") == ["riders.txt"]


def test_the_digest_follows_the_contents_and_not_the_place(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    assert DocumentIndex([copy]).digest == DocumentIndex([folder]).digest
    (copy / "riders.txt").write_text("Nobody came.")
    assert DocumentIndex([copy]).digest != DocumentIndex([folder]).digest


def test_threads_share_a_library(folder):
    library = DocumentIndex([folder])
    assert parallel_map(lambda query: found(library, query), ["地震"] * 8) == [["地震.md"]] * 8


def test_nothing_to_read(tmp_path):
    with pytest.raises(UsageError, match="no file or folder"):
        DocumentIndex([tmp_path / "typo"])
    (tmp_path / "scan.pdf").write_bytes(pdf([]))
    with pytest.raises(UsageError, match=r"nothing to read.*scan\.pdf.*OCR"):
        DocumentIndex([tmp_path])


def test_a_file_past_the_limit(folder):
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(50 * 2**20 + 1)
    with pytest.raises(UsageError, match=r"huge\.txt is over the limit of 50 MB"):
        DocumentIndex([folder])


def test_too_many_files(tmp_path):
    for number in range(20_001):
        (tmp_path / f"{number}.txt").touch()
    with pytest.raises(UsageError, match="limit of 20,000 files"):
        DocumentIndex([tmp_path])
