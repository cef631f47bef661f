from datetime import date

import pytest

from byline.readers.head import with_head
from byline.source import Source
from research.documents import ENGLISH, JAPANESE


@pytest.mark.parametrize(
    "head",
    [
        "| For Immediate Release: May 7, 2025 | web: port.test |",
        "Exhibit 99.1\n7 May 2025\nOrvale Ports Announces First Quarter Results",
        "ORVALE, Calif., May 7, 2025 /PRNewswire/ -- Sales rose in the quarter to March 31, 2025.",
        "NEW YORK--(BUSINESS WIRE)--May 7, 2025--Sales rose in the quarter to March 31, 2025.",
        "Date of Report (Date of earliest event reported): May 7, 2025",
        "令和７年５月７日\n各 位",
        f"{JAPANESE[0]}\n| 【提出日】 | 2025年5月7日 |",
    ],
)
def test_a_release_is_dated_by_its_head(head):
    assert with_head(Source(f"{head}\n{ENGLISH[0]}")).published == date(2025, 5, 7)


@pytest.mark.parametrize(
    "head",
    [
        "Results for the quarter ended\nMay 7, 2025",
        "On May 7, 2025 the board met in the old customs house, and heard from its engineers.",
        "Meetings\nMay 7, 2025\nJune 4, 2025",
        f"{ENGLISH[1]}\nMay 7, 2025",
    ],
)
def test_no_other_date_is_taken_for_its_own(head):
    assert with_head(Source(f"{head}\n{ENGLISH[0]}")).published is None


@pytest.mark.parametrize(
    ("given", "head", "title"),
    [
        (
            "Document",
            "Exhibit 99.1\nContact: A. Dunn\nOrvale Reports Record Sales",
            "Orvale Reports Record Sales",
        ),
        ("orv-20250331", "FORM 10-K\nOrvale, Inc.\n(Exact name of registrant)", "Orvale, Inc. FORM 10-K"),
        (
            "",
            "2025年3月期 決算短信\n上場会社名 織瀬港運株式会社 上場取引所 東",
            "織瀬港運株式会社 2025年3月期 決算短信",
        ),
        (
            "0000000_header.htm",
            "| 【提出書類】 | 有価証券報告書 |\n| 【会社名】 | 織瀬株式会社 |",
            "織瀬株式会社 有価証券報告書",
        ),
        (
            "(anonymous)",
            "Contact: A. Dunn\nThird Quarter 2025 Results\nOrvale Ports, Inc. (NYSE: ORV) grew.",
            "Orvale Ports, Inc. Third Quarter 2025 Results",
        ),
        ("", "RNS Number : 12A\nOrvale PLC\nInterim results", "Orvale PLC Interim results"),
        ("Ferry news", "Orvale Reports Record Sales", "Ferry news"),
    ],
)
def test_a_filings_title_names_its_company(given, head, title):
    assert with_head(Source(f"{head}\n{ENGLISH[0]}", title=given)).title == title
