name: sweep
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: scripts/run list
      - name: Run one shard
        # `merge` gives the verdict, and refuses a shard that did not finish.
        # With --html, the JSON also carries what the merged page draws.
        run: |
          mkdir shards
          build/bin/sametick verify --seeds 1..1000 --json --html shard.html \
            --shard ${{ matrix.shard }}/${{ strategy.job-total }} >shards/${{ matrix.shard }}.json || true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - name: Merge
        run: scripts/run merge shards/*.json --html sweep.html --markdown sweep.md
      - if: ${{ !cancelled() }}
        run: cat sweep.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: sweep.html
