name: memex audit
description: Check that a memex's links hold and that it still says what its sources say.
branding:
  icon: book-open
  color: blue

inputs:
  path:
    description: The memex's folder.
    default: .
  strict:
    description: Fail on warnings too (true or false).
    default: "false"
  suggestions:
    description: Look for suggestions too (true or false).
    default: "false"
  ignore:
    description: Codes to silence, separated by spaces, commas or lines.
    default: ""
  since:
    description: >-
      Fail if a log entry or a raw file was rewritten since this branch, tag or commit.
      `auto` is the base of the pull request, or the commit before the push. Empty turns it off.
    default: auto
  sarif:
    description: Also write the findings to this file, as SARIF.
    default: ""

# Inputs reach the scripts through `env` alone: an expression inside a script would be run as code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11 - 3.14"
        update-environment: false

    - id: install
      name: Install memex
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        CHECKOUT: ${{ github.action_path }}
      run: |
        # From this checkout, since the `memex` on PyPI is another project.
        # -I keeps the caller's files and PYTHONPATH out of Python's imports.
        venv=$(mktemp -d "$RUNNER_TEMP/memex.XXXXXX")
        "$PYTHON" -I -m venv "$venv"
        python=$venv/bin/python
        if [[ $RUNNER_OS == Windows ]]; then python=$venv/Scripts/python.exe; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check "$CHECKOUT"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: base
      name: Find the commit to compare with
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        SINCE: ${{ inputs.since }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        MERGE_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
      run: |
        since=$SINCE
        if [[ $since == auto ]]; then
          since=${PULL_REQUEST_BASE:-${MERGE_QUEUE_BASE:-$BEFORE_PUSH}}
        fi
        # A branch's first push comes from a commit of all zeros.
        if [[ $since =~ ^(0{40,})?$ ]]; then
          echo "There is no earlier commit to compare the log and the raw files with."
          exit 0
        fi
        cd -- "$FOLDER"

        # The audit compares with where the two histories parted, which a shallow checkout may lack.
        find_base() { git merge-base --end-of-options "$1" HEAD 2> /dev/null; }
        for more in --deepen=50 --unshallow; do
          if ! find_base "$since" > /dev/null && [[ $(git rev-parse --is-shallow-repository) == true ]]; then
            git fetch --quiet --no-tags "$more" origin "$(git rev-parse HEAD)" || break
          fi
        done
        if base=$(find_base "$since" || { git fetch --quiet --no-tags -- origin "${since#origin/}" && find_base FETCH_HEAD; }); then
          echo "commit=$base" >> "$GITHUB_OUTPUT"
        else
          echo "::error::The commit to compare with was not found. Check out with fetch-depth: 0, or set 'since' to another commit, or to '' for none."
          exit 1
        fi

    - id: audit
      name: Audit
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE: ${{ steps.base.outputs.commit }}
        FOLDER: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
        SUGGESTIONS: ${{ inputs.suggestions }}
        IGNORE: ${{ inputs.ignore }}
        SARIF: ${{ inputs.sarif }}
      run: |
        audit=("$PYTHON" -I -X utf8 -m memex audit "--memex=$FOLDER")

        add_flag() {
          case $2 in
            true | True | TRUE) audit+=("--$1") ;;
            false | False | FALSE | "") ;;
            *) echo "::error::Set '$1' to true or false." && exit 2 ;;
          esac
        }
        add_flag strict "$STRICT"
        add_flag suggestions "$SUGGESTIONS"
        set -o noglob
        for code in ${IGNORE//,/ }; do audit+=("--ignore=$code"); done
        if [[ $BASE ]]; then audit+=("--since=$BASE"); fi

        status=0
        "${audit[@]}" --format github || status=$?
        if [[ $SARIF ]]; then
          mkdir -p -- "$(dirname -- "$SARIF")"
          "${audit[@]}" --format sarif > "$SARIF" || status=$?
          # An audit that could not run leaves nothing to upload.
          if [[ ! -s $SARIF ]]; then rm -- "$SARIF"; fi
        fi
        exit "$status"
