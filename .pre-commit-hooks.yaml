- id: memex-audit
  name: memex audit
  description: Check that a memex's links hold and that it still says what its sources say.
  entry: memex audit
  language: python
  pass_filenames: false
  # A commit that only deletes a page has no files to match, and can still break links.
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
