name: conflictlint
description: Find mishandled Kubernetes 409s and annotate the pull request.

branding:
  icon: git-merge
  color: orange

inputs:
  args:
    description: Flags and packages, separated by white space, such as "-strict ./pkg/...".
    default: ""
  working-directory:
    description: The folder to lint.
    default: .
  sarif-file:
    description: If set, the findings are also written to this SARIF file, relative to working-directory.
    default: ""
  go-version:
    description: The Go release to install, 1.26 or newer. If empty, the job's own Go is used.
    default: stable

runs:
  using: composite
  steps:
    - name: Install Go
      if: inputs.go-version != ''
      uses: actions/setup-go@v6
      with:
        go-version: ${{ inputs.go-version }}
        cache: false

    - name: Build conflictlint
      shell: bash
      env:
        GOFLAGS: -buildvcs=false
        GOWORK: "off"
      run: go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/conflictlint/" ./cmd/conflictlint

    # The inputs reach the script as variables, so that their text is never run.
    - name: Run conflictlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -r -a args <<<"${ARGS//$'\n'/ }"
        conflictlint="$RUNNER_TEMP/conflictlint/conflictlint"
        if [ -n "$SARIF_FILE" ]; then
          mkdir -p -- "$(dirname -- "$SARIF_FILE")"
          # The next run prints the same errors and decides the outcome.
          "$conflictlint" -format sarif "${args[@]}" >"$SARIF_FILE" 2>/dev/null || true
        fi
        "$conflictlint" -format github "${args[@]}"
