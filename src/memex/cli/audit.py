from itertools import groupby

import click

from memex.cli import output
from memex.cli.options import json_option, memex_option, open_memex
from memex.model.results import AuditResult, Severity
from memex.text import counted, one_line


@click.command()
@json_option
@memex_option
def audit(as_json: bool) -> None:
    """Check links, the index and required sections. Errors exit 1.

    \b
    Example:
      memex audit --memex ~/wiki
    """
    with output.failures_reported(as_json):
        result = open_memex().audit()
    output.warn(result.warnings)
    if as_json:
        output.print_json(result)
    else:
        _report(result)
    if not result.passed:
        raise click.exceptions.Exit(1)


def _report(result: AuditResult) -> None:
    for path, findings in groupby(result.findings, key=lambda finding: finding.path):
        output.say(one_line(path))
        for finding in findings:
            line = f"  {finding.line}: {finding.severity} {finding.code}: {finding.message}"
            output.say(line, colour="red" if finding.severity is Severity.ERROR else "yellow")
    totals = (
        counted(sum(finding.severity is severity for finding in result.findings), severity.value)
        for severity in Severity
    )
    output.say(f"Checked {counted(result.pages, 'page')}: {', '.join(totals)}.")
