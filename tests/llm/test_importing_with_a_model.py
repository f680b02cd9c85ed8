from memexes import Wiki, essay
from modelserver import failure

DIGEST = {
    "summary": [{"text": "A report on tides.", "quote": "recorded the height of the water"}],
    "key_points": [],
    "entities": [],
}


def import_reports(wiki, model_server, tmp_path, count):
    for number in range(count):
        Wiki(tmp_path / "reports").write(f"{number:02}.md", f"# Report {number}\n\n{essay(number)}")
    return wiki.json("import", "reports", "--jobs", 1, *model_server.options("openai"))


def test_a_model_writes_each_source_once(wiki, model_server, tmp_path):
    model_server.script(DIGEST)

    first = import_reports(wiki, model_server, tmp_path, 5)
    again = import_reports(wiki, model_server, tmp_path, 5)

    assert (first["saved"], first["tokens"]) == (5, {"input": 500, "output": 100})
    assert (again["duplicate"], again["tokens"]) == (5, None)
    assert "A report on tides.[^" in wiki.page("report-4")


def test_a_model_that_is_down_loses_no_source_and_is_given_up(wiki, model_server, tmp_path):
    model_server.script(failure(401))

    result = import_reports(wiki, model_server, tmp_path, 16)

    assert result["saved"] == 16
    assert len(model_server.calls) == 12
    assert "memex enrich --all" in result["warnings"][0]
