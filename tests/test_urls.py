import pytest
from hypothesis import given
from hypothesis import strategies as st

from memex.urls import canonical_url, is_web_url, shareable_url


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://example.org/post", "http://WWW.Example.ORG:80/post/#comments"),
        ("https://example.org", "https://ann:secret@example.org.:443/?"),
        ("https://example.org/p?a=1&b=2", "https://example.org/p?b=2&UTM_Source=x&a=1&fbclid=y"),
        ("https://example.org/café", "https://example.org/caf%c3%a9"),
        ("https://example.org/~ann", "https://example.org/x/../%7Eann"),
        ("https://bücher.example/", "https://xn--bcher-kva.example/"),
        ("https://x.com/ann/status/1", "https://x.com/ann/status/1?s=20&t=abc"),
    ],
)
def test_spellings_of_one_page_are_one_source(one: str, other: str) -> None:
    assert canonical_url(one) == canonical_url(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/Post", "/post"),
        ("/?id=1", "/?id=2"),
        ("/?ref=main", "/?ref=next"),
        ("/?s=tides", "/?s=waves"),
        ("/?a=1&a=2", "/?a=2&a=1"),
        ("/#!/one", "/#!/two"),
        ("/#/one", "/#/two"),
        ("/a%2Fb", "/a/b"),
        (":8080/", ":8081/"),
    ],
)
def test_what_may_select_content_keeps_pages_apart(one: str, other: str) -> None:
    assert canonical_url(f"https://example.org{one}") != canonical_url(
        f"https://example.org{other}"
    )


def test_a_shareable_url_loses_only_what_is_private() -> None:
    url = "http://ann:secret@www.example.org/a/?z=1&utm_medium=mail&b=%2f#top"
    assert shareable_url(url) == "http://www.example.org/a/?z=1&b=%2f"


@pytest.mark.parametrize(
    "text",
    ["example.org", "ftp://example.org", "https://", "https://a.org b", "http://[", "http://a:x"],
)
def test_other_strings_are_not_web_urls(text: str) -> None:
    assert not is_web_url(text)


@given(st.sampled_from(["", "http://", "https://example.org/"]), st.text())
def test_any_string_has_an_identity(start: str, rest: str) -> None:
    assert isinstance(canonical_url(start + rest), str)


@pytest.mark.parametrize(
    "forms",
    [
        "arxiv.org/abs/1706.03762 arxiv.org/pdf/1706.03762v7.pdf arxiv.org/html/1706.03762v2/ "
        "export.arxiv.org/abs/1706.03762?context=cs",
        "arxiv.org/abs/math/0309136 www.arxiv.org/pdf/math.GT/0309136v1",
        "arxiv.org/abs/solv-int/9701001 arxiv.org/pdf/solv-int/9701001v2",
        "reddit.com/comments/abc1 old.reddit.com/r/sea/comments/abc1/why/?sort=top redd.it/abc1",
        "reddit.com/comments/abc1/_/c2 www.reddit.com/r/sea/comments/abc1/comment/c2/",
        "github.com/ann/tides github.com/Ann/Tides.git github.com/ann/tides?tab=readme-ov-file",
    ],
)
def test_the_forms_of_a_paper_a_thread_or_a_repository_are_one_source(forms: str) -> None:
    urls = [f"https://{form}" for form in forms.split()]
    assert {canonical_url(url) for url in urls} == {urls[0]}
