name: dgdaudit
description: Tell what upgrading the NVIDIA Dynamo operator will do to your DynamoGraphDeployments.
branding:
  icon: shield
  color: green

inputs:
  paths:
    description: Files or folders of manifests, one on each line.
    required: true
  from:
    description: The operator release that runs now. Default from .dgdaudit.yaml.
  to:
    description: The release to move to. Default from .dgdaudit.yaml.
  provider:
    description: grove, lws or deployment. Default is to audit under grove and lws.
  values:
    description: Helm values files of the dynamo-platform chart, one on each line.
  fail-on:
    description: The mildest verdict that fails the step (breaks, rolls, unknown, warns), or never.
  allow-unknown:
    description: true to pass when something could not be checked.
    default: "false"
  arguments:
    description: More arguments for `dgdaudit matrix`, one on each line, such as --pull-secret=none.

outputs:
  verdict:
    description: breaks, rolls, unknown, warns or safe.
    value: ${{ steps.audit.outputs.verdict }}
  reports:
    description: A folder that holds dgdaudit.json, dgdaudit.md, dgdaudit.html and dgdaudit.xml.
    value: ${{ steps.audit.outputs.reports }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install dgdaudit
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/dgdaudit"
        "$RUNNER_TEMP/dgdaudit/bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"

    - id: audit
      name: Audit
      shell: bash
      # Inputs reach the script as variables. An expression inside it would let a file's name run as code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_TO: ${{ inputs.to }}
        INPUT_PROVIDER: ${{ inputs.provider }}
        INPUT_VALUES: ${{ inputs.values }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOW_UNKNOWN: ${{ inputs.allow-unknown }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: |
        # GitHub does not enforce `required`.
        if [[ -z "${INPUT_PATHS//[[:space:]]/}" ]]; then
          echo "::error::The paths input is empty."
          exit 2
        fi
        reports=$(mktemp -d "$RUNNER_TEMP/dgdaudit-reports.XXXXXX")
        arguments=(matrix --format=github --output="$reports"/dgdaudit.{json,md,html,xml})
        each_line() {
          while read -r line; do
            if [[ -n "$line" ]]; then arguments+=("$1$line"); fi
          done <<< "${2//$'\r'/}"
        }
        each_line --from= "$INPUT_FROM"
        each_line --to= "$INPUT_TO"
        each_line --provider= "$INPUT_PROVIDER"
        each_line --values= "$INPUT_VALUES"
        each_line --fail-on= "$INPUT_FAIL_ON"
        each_line "" "$INPUT_ARGUMENTS"
        if [[ "$INPUT_ALLOW_UNKNOWN" == true ]]; then arguments+=(--allow-unknown); fi
        arguments+=(--)
        each_line "" "$INPUT_PATHS"

        bin="$RUNNER_TEMP/dgdaudit/bin"
        status=0
        "$bin/dgdaudit" "${arguments[@]}" || status=$?
        if [[ -f "$reports/dgdaudit.json" ]]; then
          verdict=$("$bin/python" -I -c 'import json, sys; print(json.load(sys.stdin.buffer)["verdict"])' < "$reports/dgdaudit.json")
          printf 'verdict=%s\nreports=%s\n' "$verdict" "$reports" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
