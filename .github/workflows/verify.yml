# Gates a pull request on flylock's verdict. docs/reports.md explains it.
name: verify

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: verify-${{ github.ref }}
  cancel-in-progress: true

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      SPIKES_MAY_CHANGE: ${{ contains(github.event.pull_request.labels.*.name, 'spikes may change') }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the merge commit, and the base as its first parent
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"

      # A pull request's code could read any secret, so its report is signed with a key that lasts for this job.
      - name: Make a key
        run: |
          openssl genpkey -algorithm ed25519 -out "$RUNNER_TEMP/key.pem"
          openssl pkey -in "$RUNNER_TEMP/key.pem" -pubout -out "$RUNNER_TEMP/key.pub"

      - name: Record the base's spikes
        if: env.SPIKES_MAY_CHANGE != 'true'
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          cd "$RUNNER_TEMP/base"
          "$GITHUB_WORKSPACE/dev" python -m flylock simulate --out "$RUNNER_TEMP/baseline"

      - name: Verify
        run: |
          options=(--key "$RUNNER_TEMP/key.pem" --out runs/pull-request)
          [ "$SPIKES_MAY_CHANGE" = true ] || options+=(--baseline "$RUNNER_TEMP/baseline")
          ./dev flylock verify "${options[@]}"
          ./dev flylock report verify runs/pull-request --key "$RUNNER_TEMP/key.pub" --commit "$GITHUB_SHA"

      - name: Write the job summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f runs/pull-request/summary.md ]; then
            cat runs/pull-request/summary.md >> "$GITHUB_STEP_SUMMARY"
          else
            echo "## flylock verify: NO VERDICT; it did not finish" >> "$GITHUB_STEP_SUMMARY"
          fi

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: flylock-report
          path: runs/pull-request
